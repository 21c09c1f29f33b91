from evaluation.loading import snapshot
from ordinate.demo import open_demo
from studies.links import find_link, revoke_links
from studies.models import Study
from tests import builders


def link_at(path):
    return find_link(path.split("/")[2])


def test_loads_once_for_two_different_visitors(owner):
    paths = open_demo(owner=owner)
    assert open_demo(owner=owner) == paths
    assert Study.objects.get().slug == "demo"
    annotator, judge = link_at(paths["Annotator"]), link_at(paths["Judge"])
    assert (annotator.role, judge.role) == ("annotator", "judge")
    assert annotator.participant != judge.participant


def test_leaves_a_users_own_study_called_demo_alone(owner, store):
    own = store(builders.study(), "demo")
    paths = open_demo(owner=owner)
    assert open_demo(owner=owner) == paths
    assert link_at(paths["Judge"]).participant.study.slug == "demo-2"
    assert snapshot(own, whole=True) == builders.study()
    assert not own.participants.exists()


def test_a_revoked_link_is_replaced(owner):
    old = open_demo(owner=owner)["Judge"]
    visitor = link_at(old).participant
    revoke_links(participant=visitor, role="judge")
    assert link_at(open_demo(owner=owner)["Judge"]).participant == visitor
    assert link_at(old) is None


def test_links_depend_on_the_secret_key(owner, settings):
    before = open_demo(owner=owner)
    settings.SECRET_KEY = "another"
    assert not set(open_demo(owner=owner).values()) & set(before.values())
