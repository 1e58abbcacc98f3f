"""What the models cannot say. SQLite drops a table's triggers and extra indexes when a migration rebuilds it, so a
later migration that alters `games_event` or `games_game` must add them again; a test looks for them."""

from typing import Any

from django.db import migrations

STATEMENTS = {
    "postgresql": [
        """CREATE OR REPLACE FUNCTION games_refuse() RETURNS trigger LANGUAGE plpgsql
           AS $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = 'An event cannot be changed'; END $$""",
        """CREATE TRIGGER events_are_final BEFORE UPDATE OR DELETE ON games_event
           FOR EACH ROW EXECUTE FUNCTION games_refuse()""",
        # A game's row is rewritten by every move: leave room on its page, and do not compress it each time.
        "ALTER TABLE games_game SET (fillfactor = 80, toast_tuple_target = 8160)",
    ],
    "sqlite": [
        *(
            f"""CREATE TRIGGER events_refuse_{verb} BEFORE {verb} ON games_event
                BEGIN SELECT RAISE(ABORT, 'An event cannot be changed'); END"""
            for verb in ("update", "delete")
        ),
        "CREATE INDEX game_stamp ON games_game (stamp)",  # only here does the next stamp come from the last
    ],
}


def guard(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement, None)


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]
    operations = [migrations.RunPython(guard)]
