"""A backup is taken under load, and restored as another installation."""

from dataclasses import asdict
from pathlib import Path

from harness.faults.crowd import Crowd
from harness.faults.ledger import compare, require
from harness.faults.site import SLUG, Site, Size
from harness.server import Server


def trial(site: Site, size: Size, elsewhere: Path) -> dict[str, int]:
    backup = site.server.data_dir / "backup.zip"
    with Crowd(site, size.people) as crowd:
        crowd.wait_for_answers(size.answers * size.rounds**2)
        person, desk = crowd.newcomer()
        unfinished = crowd.prepare(person, desk)
        before = list(crowd.acknowledged)
        site.server.command("backup", backup)
        during = len(crowd.acknowledged) - len(before)
        sent = list(crowd.sent)
    require(during and not crowd.failures, "The backup kept people from answering.")
    crowd.audit()

    server = Server(elsewhere)
    try:
        server.command("restore", backup)
        copy = Site(server.start(), site.token)
        # Someone who was in the middle of a topic carries on, with the cookies that they have.
        desk.session.close()
        desk.session.connection.port = server.port
        crowd.submit(desk, unfinished)
        desk.session.close()
        require(copy.api(f"{SLUG}/orderings/")["count"], "The API shows no answers.")
        stored = crowd.stored_in(copy.database)
        tally = compare(acknowledged=[*before, unfinished], stored=stored, in_doubt=sent)
        require(tally.is_clean, f"The restored answers do not tally: {tally}")
        copy.database.check_soundness()
        if size.patient:
            copy.wait_for_learning()
        copy.check_log()
    finally:
        server.close()
    return {"faults": 1} | asdict(tally) | {"acknowledged during the backup": during}
