"""One query a second finds the background work that has rows waiting. The club checks that none is overlooked."""

from unittest.mock import patch

from bohnanza.celery import app
from games.tasks.due_work import start_due_work
from tests.harness.tables import a_table


def started():
    app.loader.import_default_modules()
    with patch.object(app.Task, "apply_async", autospec=True) as send:
        start_due_work()
    return [call.args[0].name for call in send.call_args_list]


def test_only_a_task_with_work_is_sent(api):
    _, (ada, *_) = a_table(api)
    assert started() == []
    ada.post("/queue", {})
    assert started() == ["games.tasks.ladder.fill_tables"]
