"""Calling toolkit operations in the circumstances that most often break them."""

_STATE = """
layer = bpy.context.view_layer
result = [bpy.context.mode, layer.objects.active and layer.objects.active.name, layer.objects.selected.keys()]
"""
_COUNTS = "[len(getattr(bpy.data, each)) for each in ('objects', 'meshes', 'materials', 'collections', 'node_groups')]"


class Kit:
    """`kit.modifier_add(object=...)` gives its result. Each call must leave mode and selection as they were."""

    def __init__(self, wire):
        self.wire, self.run, self.value = wire, wire.run, wire.value

    def __getattr__(self, name):
        def call(*, selects=False, **arguments):
            before = self.run(_STATE)
            result = self.wire.ok(name, **arguments)
            if not selects:
                names = self.wire.names()
                assert self.run(_STATE)[1:] == [
                    before[1] if before[1] in names else None,
                    [each for each in before[2] if each in names],
                ]
                assert self.run(_STATE)[0] == before[0] or before[1] not in names
            return result

        return call

    def refusal(self, tool, /, **arguments):
        """The message of a call that must fail, and change nothing."""
        before, reply = self.value(_COUNTS), self.wire.call(tool, **arguments)
        assert (reply["status"], self.value(_COUNTS)) == ("error", before), reply
        return reply["message"]
