"""What a later release has lost. Each function yields a sentence for each loss, and additions are none."""

_CEILINGS, _FLOORS = ("maximum", "maxLength", "maxItems"), ("minimum", "minLength", "minItems")
_MAY_BE_REWORDED = {"text"}


def from_data(old, new, place=""):
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() - _MAY_BE_REWORDED if "seq" in old else old:
            yield from from_data(old[key], new[key], f"{place}.{key}") if key in new else [f"{place}.{key} is gone"]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from from_data(*pair, f"{place}[{index}]")
    elif old != new:
        yield f"{place} was {old!r:.200}, and is {new!r:.200}"


def from_openapi(old, new):
    comparison = _Comparison(old, new)
    for path, item in old["paths"].items():
        for method, before in item.items():
            after, place = new["paths"].get(path, {}).get(method), f"{method.upper()} {path}"
            yield from comparison.operation(before, after, place) if after else [f"{place} is gone"]


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new, self.compared = old["components"]["schemas"], new["components"]["schemas"], set()

    def operation(self, before, after, place):
        if before["operationId"] != after["operationId"]:
            yield f"{place} has another operationId"
        if [way for way in before.get("security") or [{}] if way not in (after.get("security") or [{}])]:
            yield f"{place} newly needs a token"
        parameters = [{each["name"]: each for each in side.get("parameters", [])} for side in (before, after)]
        yield from self.schema(*map(_as_an_object, parameters), place, sent=True)
        body_before, body_after = (side.get("requestBody", {}) for side in (before, after))
        if body_after.get("required") and not body_before.get("required"):
            yield f"{place} newly needs a body"
        yield from self.content(body_before, body_after, place, sent=True)
        for status, answer in before["responses"].items():
            if (now := after["responses"].get(status)) is None:
                yield f"{place} no longer answers {status}"
                continue
            for listed in ("x-codes", "headers"):
                yield from (f"{place} has lost {lost}" for lost in {*answer.get(listed, [])} - {*now.get(listed, [])})
            yield from self.content(answer, now, place, sent=False)

    def content(self, before, after, place, sent):
        for media_type, described in before.get("content", {}).items():
            now = after.get("content", {}).get(media_type)
            yield from self.schema(described["schema"], now["schema"], place, sent) if now else [f"{place} has no body"]

    def schema(self, before, after, place, sent):
        """What a client sends may only get looser, and what it reads only more certain."""
        looser, stricter = (after, before) if sent else (before, after)
        if stricter.get("nullable") and not looser.get("nullable"):
            yield f"{place} {'no longer takes' if sent else 'may newly be'} null"
        name = _component(before)
        if name != _component(after):
            yield f"{place} is no longer a {name}"  # generated clients name their classes after it
        elif name is None:
            yield from self.shape(before, after, place, sent)
        elif (name, sent) not in self.compared:
            self.compared.add((name, sent))
            yield from self.shape(self.old[name], self.new[name], name, sent)

    def shape(self, before, after, place, sent):
        yield from (f"{place} has another {key}" for key in ("type", "format") if before.get(key) != after.get(key))
        if values := _values(after):
            yield from (f"{place} has lost the value {value}" for value in _values(before) - values)
        was_required, is_required = set(before.get("required", [])), set(after.get("required", []))
        if sent:
            yield from (f"{place}.{name} is newly required" for name in is_required - was_required)
            yield from (f"{place} has a tighter {key}" for key in _tightened(before, after))
        else:
            yield from (f"{place}.{name} may newly be absent" for name in was_required - is_required)
        for name, field in before.get("properties", {}).items():
            now = after.get("properties", {}).get(name)
            yield from self.schema(field, now, f"{place}.{name}", sent) if now else [f"{place}.{name} is gone"]
        for key in ("items", "additionalProperties"):
            if isinstance(before.get(key), dict) and isinstance(after.get(key), dict):
                yield from self.schema(before[key], after[key], f"{place}[]", sent)


def _as_an_object(parameters):
    required = [name for name, each in parameters.items() if each.get("required")]
    return {"properties": {name: each["schema"] for name, each in parameters.items()}, "required": required}


def _component(schema):
    return schema.get("allOf", [schema])[0].get("$ref", "").rpartition("/")[2] or None


def _values(schema):
    return {*schema.get("enum", []), *schema.get("x-values", [])}


def _tightened(before, after):
    yield from (key for key in _CEILINGS if key in after and after[key] < before.get(key, float("inf")))
    yield from (key for key in _FLOORS if key in after and after[key] > before.get(key, float("-inf")))
    yield from (key for key in ("pattern",) if key in after and after[key] != before.get(key))
