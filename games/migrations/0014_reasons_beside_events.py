from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0013_house_ratings")]

    operations = [
        migrations.AddField(model_name="storedevent", name="reasons", field=models.TextField(null=True)),
        migrations.AddField(model_name="packedlog", name="reasons", field=models.TextField(null=True)),
    ]
