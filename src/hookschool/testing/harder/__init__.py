"""`test --harder`: other spellings of the calls that cases see blocked, and look-alikes."""

from hookschool.testing.harder.kinds import Kind
from hookschool.testing.harder.saving import save_findings
from hookschool.testing.harder.search import Harder, Search
from hookschool.testing.harder.variant import Variant

__all__ = ["Harder", "Kind", "Search", "Variant", "save_findings"]
