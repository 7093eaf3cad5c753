"""How to build each non-abelian group of order up to 32 that no family gives.

Stored formulas use these names, and the numbering that follows from each recipe: neither may change.
"""

# The arguments of `groups.metacyclic`: the order of the cyclic base, the index and the multiplier.
METACYCLIC: dict[str, tuple[int, int, int]] = {
    "SD16": (8, 2, 3),
    "SD32": (16, 2, 7),
    "M16": (8, 2, 5),
    "M27": (9, 3, 4),
    "M32": (16, 2, 9),
    "F20": (5, 4, 2),
    "F21": (7, 3, 2),
}

# A `groups.Extension`: the base, the index, the twist on generators of the base, and the power.
EXTENSIONS: dict[str, tuple[str, int, dict[int, int], int]] = {
    "G16_1": ("Z4", 4, {1: 3}, 0),
    "G16_2": ("V4", 4, {1: 1, 2: 3}, 0),
    "Pauli": ("Z2xZ4", 2, {1: 1, 4: 6}, 0),
    "G18_1": ("Z3xZ3", 2, {1: 2, 3: 6}, 0),
    "G24_1": ("Z3", 8, {1: 2}, 0),
    "G24_2": ("Z2xZ6", 2, {1: 5, 6: 9}, 0),
    "SL23": ("Q8", 3, {1: 4, 4: 5}, 0),
    "He3": ("Z3xZ3", 3, {1: 1, 3: 4}, 0),
    "G32_1": ("Z4", 8, {1: 3}, 0),
    "G32_2": ("Z8", 4, {1: 3}, 0),
    "G32_3": ("Z8", 4, {1: 5}, 0),
    "G32_4": ("Z8", 4, {1: 7}, 0),
    "G32_5": ("V4", 8, {1: 1, 2: 3}, 0),
    "G32_6": ("Z2xZ4", 4, {1: 1, 4: 6}, 0),
    "G32_7": ("Z2xZ4", 4, {1: 5, 4: 4}, 0),
    "G32_8": ("Z2xZ4", 4, {1: 5, 4: 6}, 0),
    "G32_9": ("Z2xZ8", 2, {1: 1, 8: 12}, 0),
    "G32_10": ("Z2xZ8", 2, {1: 3, 8: 12}, 0),
    "G32_11": ("Z2xZ8", 2, {1: 11, 8: 8}, 0),
    "Z4wrZ2": ("Z4xZ4", 2, {1: 1, 4: 13}, 0),
    "G32_12": ("Z4xZ4", 2, {1: 3, 4: 12}, 0),
    "G32_13": ("Z4xZ4", 2, {1: 3, 4: 14}, 0),
    "G32_14": ("Z4xZ4", 2, {1: 9, 4: 14}, 0),
    "G32_15": ("Z2xZ2xZ4", 2, {1: 3, 4: 4, 8: 12}, 0),
    "G32_16": ("Z2xZ2xZ4", 2, {1: 5, 4: 4, 8: 10}, 0),
    "G32_17": ("Q8", 4, {1: 3, 4: 5}, 0),
    "G32_18": ("D8", 2, {1: 3, 8: 8}, 0),
    "G32_19": ("Q16", 2, {1: 3, 8: 8}, 0),
    "G32_20": ("M16", 2, {1: 9, 8: 8}, 0),
    "G32_21": ("G16_1", 2, {1: 1, 4: 14}, 0),
    "G32_22": ("G16_2", 2, {2: 2, 4: 12}, 0),
    "ES32plus": ("Z2xD4", 2, {1: 1, 4: 4, 8: 10}, 0),
    "ES32minus": ("Z2xQ8", 2, {1: 1, 4: 4, 8: 10}, 0),
    "G32_23": ("Z8", 4, {1: 3}, 4),
    "G32_24": ("Z2xZ4", 4, {1: 5, 4: 6}, 2),
    "G32_25": ("Z4xZ4", 2, {1: 3, 4: 12}, 2),
    "G32_26": ("Z4xZ4", 2, {1: 3, 4: 14}, 8),
}

NON_ABELIAN = {
    6: "S3",
    8: "D4 Q8",
    10: "D5",
    12: "A4 D6 Dic3",
    14: "D7",
    16: "D8 Q16 SD16 M16 Z2xD4 Z2xQ8 Pauli G16_1 G16_2",
    18: "D9 Z3xS3 G18_1",
    20: "D10 Dic5 F20",
    21: "F21",
    22: "D11",
    24: "S4 D12 Dic6 Z4xS3 V4xS3 Z3xD4 Z3xQ8 Z2xA4 Z2xDic3 SL23 G24_1 G24_2",
    26: "D13",
    27: "M27 He3",
    28: "D14 Dic7",
    30: "D15 Z5xS3 Z3xD5",
    32: (
        "D16 Q32 SD32 M32 Z4xD4 V4xD4 Z4xQ8 V4xQ8 Z2xD8 Z2xQ16 Z2xSD16 Z2xM16 Z2xPauli Z2xG16_1 Z2xG16_2"
        " Z4wrZ2 ES32plus ES32minus G32_1 G32_2 G32_3 G32_4 G32_5 G32_6 G32_7 G32_8 G32_9 G32_10 G32_11 "
        "G32_12 G32_13 G32_14 G32_15 G32_16 G32_17 G32_18 G32_19 G32_20 G32_21 G32_22 G32_23 G32_24 "
        "G32_25 G32_26"
    ),
}
