from typing import final

@final
class Luck: ...
