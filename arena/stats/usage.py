"""What a chat model's part in a run has cost."""

from dataclasses import dataclass

from arena.display.console import counted


@dataclass(frozen=True)
class Usage:
    """One agent's requests, also those before a resume.

    Attributes:
        requests: Those that may be billed: all but the ones that the server refused.
        input_tokens: The tokens of the questions, as the server counts them.
        output_tokens: The tokens of the answers.
    """

    requests: int
    input_tokens: int
    output_tokens: int

    def __str__(self) -> str:
        return (
            f"{counted(self.requests, 'request')}, with {self.input_tokens:,} tokens in and "
            f"{self.output_tokens:,} out"
        )
