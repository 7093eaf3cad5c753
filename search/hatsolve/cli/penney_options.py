"""Options that mean the same in every command for Penney's game."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

Players = Annotated[str, Parameter(help="Each player's word, such as HHT, or words, such as HH,TT.")]
After = Annotated[
    str | None,
    Parameter(help="Start from these flips, such as HT; with --separate, those of each coin: HT,TT."),
]
Separate = Annotated[bool, Parameter(help="Each player flips a coin of their own.")]
Words = Annotated[str, Parameter(help="Words such as HHT, hht or 110.")]
Length = Annotated[int, Parameter(help="The letters in each word.")]
Csv = Annotated[Path | None, Parameter(name=["--output", "-o"], help="Write the table to this CSV file.")]
Bias = Annotated[
    str | None,
    Parameter(help="The alphabet and its chances: H=2/3,T=1/3, or 0.6 for heads, or A,C,G,T or A-Z."),
]
