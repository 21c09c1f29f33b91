from annotator.desk import OrderingDesk
from studies.desk.views import desk_urls

app_name = "annotator"
urlpatterns = desk_urls(OrderingDesk())
