"""The tailor's measures: chest, waist, hips and inseam, which need none of Yeadon's levels."""

# The variable of the survey fit that each one is; all but the inseam are among the 95.
TAILOR_MEASURES = {"chest": "Ls3p", "waist": "Ls1p", "hips": "Ls0p", "inseam": "inseam"}
TAILOR_INSTRUCTIONS = {
    "chest": "Around the chest, level with the nipples",
    "waist": "Around the waist, level with the navel",
    "hips": "Around the hips, over the fullest part of the buttocks",
    "inseam": "From the crotch to the floor, barefoot",
}
