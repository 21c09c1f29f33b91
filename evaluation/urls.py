from evaluation.desk import JudgingDesk
from studies.desk.views import desk_urls

app_name = "judge"
urlpatterns = desk_urls(JudgingDesk())
