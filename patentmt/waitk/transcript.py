"""What has been read and written of one sentence. Streaming and batch decoding both keep to these rules."""

from dataclasses import dataclass, field

from patentmt.nmt.engine import FIRST_TRY
from patentmt.nmt.splitting import has_loop
from patentmt.nmt.vocabulary import END
from patentmt.waitk.policies import Policy


@dataclass
class Transcript:
    policy: Policy
    source: list[int] = field(default_factory=list)  # read so far, and closed by END
    written: list[int] = field(default_factory=list)
    delays: list[int] = field(default_factory=list)  # for each written token, the source tokens read before it
    done: bool = False
    runaway: bool = False  # whether it had to be stopped
    _wants_source: bool = False
    _followers: dict[tuple[int, ...], set[int]] = field(default_factory=dict)  # of each two written tokens

    @property
    def source_ended(self) -> bool:
        return self.source[-1:] == [END]

    def read(self, token: int) -> None:
        self.source.append(token)
        self._wants_source = False

    def may_write(self) -> bool:
        if self.source_ended:
            return not self.done
        return not self._wants_source and self.policy.may_write(self.source, len(self.written))

    def repeats(self) -> set[int]:
        """The tokens that would double the last one, or end a run of three that has been written before."""
        return {*self.written[-1:], *self._followers.get(tuple(self.written[-2:]), ())}

    def write(self, token: int) -> bool:
        """Take the model's choice, unless it is END: before the source has ended, that only asks for more of it."""
        if token == END:
            self.done, self._wants_source = self.source_ended, True
            return False
        self._followers.setdefault(tuple(self.written[-2:]), set()).add(token)
        self.written.append(token)
        self.delays.append(len(self.source) - self.source_ended)
        if self.source_ended:
            looping = has_loop(self.written, at_end=True) and not has_loop(self.source)
            self.done = self.runaway = looping or len(self.written) >= FIRST_TRY.length([self.source])
        return True
