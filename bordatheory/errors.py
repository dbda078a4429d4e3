"""The errors that a user can cause. The command line turns each into one message and exit status 2."""


class InputError(ValueError):
    """The input is wrong; the message names the cause.

    >>> import bordatheory as bt
    >>> bt.Setting(n=3, m=5, k=1)
    Traceback (most recent call last):
    bordatheory.errors.ImpossibleError: m must satisfy 2 ≤ m ≤ n, but m = 5 and n = 3
    """


class DraftedError(InputError):
    """A refusal that offers options, which the command line adds to the refused command."""

    def with_command(self, command: list[str]) -> str:
        """The message, with the draft added to the command that was refused."""
        raise NotImplementedError


class ImpossibleError(InputError):
    """Each value is readable, but the combination is no setting. A sweep skips it."""


class LimitError(InputError):
    """The work is past a limit stated in docs/limits.md.

    >>> import bordatheory as bt
    >>> bt.Ranker(range(3000))
    Traceback (most recent call last):
    bordatheory.errors.LimitError: the limit on the items of a Ranker is 2,000, and this reaches 3,000
    """


class UndefinedError(InputError):
    """An expression has no value at this point, or one of its hypotheses fails there."""


class UndecidedError(InputError):
    """Two reals could not be told apart at the precision available."""


class NoFormError(InputError):
    """No closed form was found, or none in time."""


class OutOfTimeError(InputError):
    """Work with a limit on its processor time did not end within it."""


class UnconfirmedError(InputError):
    """A second route did not confirm an answer, so there is none. The fault is the program's."""


class ProofError(Exception):
    """The Coq development does not prove what it should. This is a result, not bad input: the exit status is 1.

    >>> import bordatheory as bt
    >>> issubclass(bt.ProofError, bt.InputError)
    False
    """
