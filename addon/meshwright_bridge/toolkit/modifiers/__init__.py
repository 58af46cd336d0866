"""Modifiers."""

from .stack import modifier_add, modifier_apply, modifier_configure, modifier_list, modifier_remove

__all__ = ["modifier_add", "modifier_apply", "modifier_configure", "modifier_list", "modifier_remove"]
