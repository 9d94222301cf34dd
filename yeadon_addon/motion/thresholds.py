"""The values that decide a judgement about a motion, each with its unit and its reason.

Lengths are in statures, so that they scale with the body. In analysis, repair and flights, seconds,
hertz and speeds are an adult's, and scale with `body.similarity.time_scale`; only those of stepped
keys are the clock's. An *assumed* value has no source.
"""

from math import radians

# Contacts. All are assumed; captured feet miss the floor by centimeters, and floors slope.
FLOOR_REACH = 0.05  # statures from the floor, within which a limb may be planted
PLANTED_RISE = 0.02  # statures that a planted foot may be above the lowest region
RESTING_RISE = 0.03  # the same for other regions, and for a foot that comes no lower in its stance
PLANTED_SPEED = 0.25  # statures a second, below which a limb counts as still
PLANTED_SUPPORT = 0.3  # body weights that the motion must need for any limb to be planted
TOUCH_HEIGHT = 0.012  # statures above its own floor, within which a moving limb touches
SWING_SPEED = 0.5  # statures a second beyond the slowest touching limb, from which one swings
LANDING_SPEED = 1.0  # statures a second, above which a limb that comes or goes only skims
SKIMMING = 0.05  # seconds for which it may do so
FIXED_SPEED = 0.02  # statures a second, below which a limb is fixed, whatever the filter says
SHORTEST_FLIGHT = 0.06  # seconds without contact that make a flight
SOLE_GIVE = 0.03  # statures that part of a tilted sole may rise and still bear on the floor
ZMP_LOAD = 0.1  # body weights, under which the zero-moment point is undefined rather than huge
FINGER_REACH = 0.05  # statures from a palm, within which a surface must end to be gripped
GRIP_ROOM = 0.02  # statures that must be free there

# Dividing the force. Each of the first four costs as much as one joint at its full strength.
# The noises were tuned on a run with force plates, the next three on a walk; the rest are assumed.
LEAST_MISSING = 0.001  # body weights that the contacts do not supply, or those times statures
SHEAR_NOISE = 0.06  # more of a level force, as a share of the links' inertial forces
MOMENT_NOISE = 0.04  # more of a moment, as a share of those times the stature
CHEAP_FORCE = 0.5  # body weights on one firm probe
HAND_OVER = 0.1  # seconds over which a contact grows firm, and soft again
SOFT_RISE = 0.005  # statures above its region's lowest, at which a probe is half as firm
FLESH_GIVE = 0.3  # more, as a share of a ball's radius
HAND_FIRMNESS = 0.2  # of a palm's probes, against a sole's
FLESH_FIRMNESS = 4.0  # and of a ball
# Giving back what the filter smears into a flight. Tuned on the three trials that have one.
RETURNING_ROUNDS = 2
SLOWEST_SMEAR = 0.35  # of the cut-off; what is slower is a fault of the flight itself

# Filter cut-offs. No fixed one suits both walking and jumping; the rule was tuned on force plates.
LEAST_CUTOFFS = {0.0: 3.75, 0.05: 6.5, 0.25: 8.0}  # Hz by seconds of flight: walk, run, jump
CUTOFF_PER_TEMPO = 1.75  # times the frequency at which the center of mass bobs
HIGHEST_CUTOFF = 12.0  # Hz
LEAST_BOBBING = 0.0057  # statures a second; a center of mass that is slower has no tempo
CONTACT_CUTOFF = 10.0  # Hz for finding contacts, which the rule needs first; assumed

# Verdicts. Tuned so that captured clips come out mostly clean, despite their noise and a body that
# is not quite the performer's.
SHORTEST_FAULT = 0.08  # seconds; anything briefer is taken for noise
SHORTEST_TIPPING = 0.15  # seconds, the same for balance
FAULT_GAP = 0.1  # seconds between two faults that count as one
BALANCE_MARGIN = 0.012  # statures that the zero-moment point may lie outside the support
SWAY_MARGIN = 0.35  # more, as a fraction of that point's distance from under the center of mass
GRIP_MARGIN = 0.03  # more statures while a hand grips, which is taken as a point but has a wrist
SPIN_NOISE = 4.0  # times a second; a fast spin is known so poorly that its rate may be off by this
FORCE_MARGIN = 0.15  # body weights beyond friction, or of pull by the floor
AIR_FORCE = 0.25  # body weights that a flight may need from outside
AIR_AVERAGING = 0.05  # seconds each way, since noise pushes both ways and a wrong path only one
SPIN_MARGIN = 0.25  # of a flight's angular momentum, by which that may stray
LEAST_SPIN_CHANGE = 0.04  # mass times stature squared a second, by which it always may
FILTER_LEAK = 0.4  # periods of the cut-off, over which the filter smears a landing into a flight
# Strength is of held efforts. For a moment a stretched muscle and its tendon bear much more.
OVERLOAD = 2.0  # times a joint's strength; assumed, as running briefly needs about that
BRIEF_OVERLOAD = 0.04  # strengths times seconds beyond that, from which even a brief one counts
HOVERING = 0.018  # statures that the body may stand above a surface whose place is known
SINKING = 0.024  # and that a sole may enter it
SKATING = 0.07  # statures that a foot or hand may slide under load
SKATING_LOAD = 0.15  # body weights, from which it is under load
SLOWEST_BELT = 0.1  # statures a second, from which the floor may be a treadmill
IN_PLACE_SHARE = 0.3  # of that speed, within which the body stays in place

# Stepped keys. All are assumed.
LONGEST_STEP = 0.17  # seconds for which a pose is shown, up to which it is part of a movement
LONGEST_PASSING = 0.6  # seconds, up to which a blocked pose may lean on its neighbors' contacts
LONGEST_FLIGHT = 1.2  # seconds that blocked poses may stay in the air

# Guessing supports.
REST_SPEED = 0.2  # statures a second, below which a part rests
REST_DRIFT = 0.05  # statures that it may move and still be on the same support
SHORTEST_STEP = 0.1  # seconds that a foot must rest
SHORTEST_REST = 0.25  # and any other part
FLOOR_MISS = 0.1  # statures by which a skeleton that is not the performer's may miss the floor
DRAGGING_SPEED = 0.6  # statures a second at which it may then slide there
STOPPED_SPEED = 0.08  # statures a second by which the body must outrun a part that stops it
TIPPING_AS_WEIGHT = 0.2  # statures off balance that count as one body weight missing
OUTER_STAND = 0.5  # seconds from which still feet stand, at the start or the end of a clip
LONGEST_PAUSE = 1.5  # seconds from which they do so anywhere
HELPED_SHARE = 0.25  # of what a frame lacks, which a support must supply to help there
LEAST_HELP = 0.01  # body weights times seconds that it must supply in all

# Props. All are assumed.
HOLD_REACH = 0.03  # statures from a prop's bounding box, within which a hand may hold it
SHORTEST_HOLD = 0.15  # seconds; anything briefer only brushes it
RESTING_SPEED = 0.01  # statures a second, below which a prop is still
TAKING_UP = 0.1  # seconds over which its load comes on and goes off

# Checks of a whole clip. All are assumed.
GLUED_JUMP = 0.1  # statures from the first frame to the next, if it is a glued-on rest pose
GLUED_RATIO = 4.0  # times the greatest of the next few steps, which that jump must exceed too
ODD_GRAVITY = 2.0  # factor on gravity; a frame rate that is wrong by half or double makes it 4
LEAST_ARC = 0.01  # statures that a flight must both rise and fall to show its gravity
ARC_PER_MISFIT = 8.0  # times its RMS distance from a parabola, which that rise must exceed too
FLOOR_SAMPLES = 250  # frames from all over a clip that decide its floor
RESTING_SHARE = 0.2  # of the frames, in which a limb must rest on a floor above zero
LEAST_SWAY = 0.002  # statures that a body must move over its feet there, or it merely hovers
LYING_LEAN = radians(60)  # from the vertical, beyond which a body lies
FLOATING_SHARE = 0.65  # of the frames, clear of the floor; a sprinter has fewer
LONGEST_BOUNCING = 5.0  # seconds; a shorter clip may be little but a jump
HIGHEST_LEAP = 2.5  # statures that a flight may rise; a trampolinist's take about two seconds

# Which way is up. All are assumed.
STANDING_LEAN = radians(35)  # of the line from the ankles to the shoulders, even on a chair
FLAT_FOOT = radians(-10), radians(50)  # by which the line from the ankle to the ball dips
STRAIGHT_LEG = 0.8  # of its length, from the hip to the ankle; a knee at a right angle gives 0.7
SUPPORT_GAP = 0.15  # statures that the body's middle may be beside its lowest joints
JOINT_HEIGHTS = -0.03, 0.08  # statures above a floor at zero, for the lowest joint
LOWEST_HIPS = 0.03  # statures above the floor, which the flesh keeps even when lying
UP_HEAD_START = 0.25  # points for the expected axis, and as many for that of the rest pose
LEAST_UP_SCORE = 0.7  # points, of at most two, that another axis needs
CERTAIN_UP_LEAD = 0.5  # points; with a smaller lead the choice gets a warning

# Make Physical. Its costs are squares, so each weight makes its unit cost as much as 1.
CORRECTION_SECONDS = 0.1  # over which a change costs as much as the correction's own size
FORCE_WEIGHT = 200.0  # for a body weight that no contact supplies
WEIGHT_PER_KILOGRAM = 9.81  # N; the unit stays the same under any gravity
MOMENT_LEVER = 0.25  # statures at which such a force weighs as much as a missing moment
STRENGTH_WEIGHT = 10.0  # for a torque that is twice the joint's strength
BARRIER = 1e-3  # keeps forces and torques a little inside their limits, which smooths the cost
JOLT_WEIGHT = 8.0  # for a body weight beyond a comfortable push
COMFORTABLE_PUSH = 2.6  # body weights, about as in a standing jump
PUSH_SECONDS = 0.06  # in which that builds up
SUDDEN_PUSH = 1.5  # times the force of that long before, from which a take-off is keyed
RUNNING_STANCE = 0.3  # seconds on the ground, up to which a real push is as sudden
KEYED_SPEED = 5e-4  # statures a second; the stillest captured foot that we know has twice that
KEYED_SHARE = 0.3  # of the frames that touch, on which a keyed figure has a fixed point
FASTEST_KEYING = 60.0  # frames a second, beyond which a clip is taken for a capture
HARDEST_PUSH = 5.5  # body weights, beyond which a motion is at fault even without a verdict
CONTACT_WEIGHT = 3000.0  # for a stature off a surface
PIN_WEIGHT = 2e4  # for a stature that a pinned part moves
SLIDING_SECONDS = 0.2  # in which a slide covers a distance that costs as much
RANGE_WEIGHT = 200.0  # for a radian beyond a joint's range
WORST_MISSING = 0.05  # body weights that may stay missing on any frame
BEARING_RISE = 0.016  # statures above its region's lowest, up to which a probe bears
SOLE_RESERVE_SHARE = 0.15  # of the way to its middle, by which a region bears inside its outline
SETTLING = 0.1  # seconds at either end of a sound stance, in which a foot may still be moving
SETTLED_SPEED = 0.06  # statures a second, from which it is
TOE_OFF = 0.15  # seconds beside a flight in which a heel may rise
FAULT_REACH = 0.5  # seconds from a verdict, within which corners are rounded and strength is strict
ROUNDING_CUTOFF = 4.0  # Hz at which those corners are smoothed
STRAIN_ROOM = 1.3  # times its filtered load, which a joint may bear where the motion is sound
TOE_STRENGTH = 20.0  # times their rated strength, since toes bear the body on their ligaments
RANGE_MARGINS = {  # beyond a joint's range, from which it is brought back
    "knee_flexion": radians(8),
    "elbow_flexion": radians(15),
    "hip_flexion": radians(25),
}
FOLDING_MARGIN = radians(20)  # more at the upper end, where flesh gives
LEAN_PER_MOMENT = 4.5  # radians for a load's moment of a weight times a stature
LEAST_LEAN, WIDEST_LEAN = radians(3), radians(12)  # the first, for a motion to be made anew
LEANING_CUTOFF = 0.5  # Hz, so that the lean does not follow a swinging load
HIGHEST_RAISE = 0.75  # statures by which a repair may lift the body and still be the same shot
LOOP_GAP = 0.003  # statures between a joint's first and last place, within which a clip loops
LOOP_TURN = radians(1.5)  # the same for a link's first and last orientation

# Flights. All are assumed, the first four a little beyond athletes.
FASTEST_RISE = 5.0  # m/s
FASTEST_BOUNCE = 11.0  # m/s upward from a trampoline, for a flight of over two seconds
FASTEST_RUN = 12.0  # m/s
FASTEST_SPIN = 2.5  # somersaults a second, if the body were straight
STRAIGHT_GYRATION = 0.235  # statures; the radius of gyration of that straight body
PEAK_MARGIN = 0.05  # statures between the true and the animated peak, from which a note tells
FLOOR_DEPTH = 0.03  # statures that a flight may dip into the floor
WORST_LANDING = radians(45)  # from the animated landing, beyond which a repair is refused
WORST_SKEW = 0.7  # radians that its axis may swing before a somersault is a different one
STRAYING_COST = 0.25  # of a radian of straying or of skew, against one at the landing
LAUNCH_SECONDS = 0.1  # over which a take-off is averaged, since one captured frame is too noisy

# Blending a flight into the ground. All are assumed.
BLEND_SECONDS = 0.3  # unless the user gives another
LONGEST_BLEND = 0.7  # seconds to which a blend grows where much speed is missing
BLEND_PER_FALL = 1.1  # times as long as a fall takes to gain that speed; a brisk crouch and push
BLEND_BALANCE = 0.2  # of their usual weight, for balance and friction
BLEND_STRENGTH = 10.0  # times the usual, or straight legs would be preferred to a crouch
BLEND_STIFFNESS = 2.5  # of the pelvis against turning
HELD_HEIGHT = 0.03  # statures above the lowest limb, up to which a limb stands
LANDING_LEVEL = 0.02  # statures above the lowest corner, within which corners share the landing
EXACT_LANDING = 1e-3  # radians; with less error the feet land on their marks

# Lifts. All are assumed; the last six rule out cheap lifts that nobody performs.
HAND_TOLERANCE = 0.002  # meters between a hand and its handle
BOX_TOLERANCE = 0.02  # of the box's weight times half its length, as a moment left unbalanced
CONTACT_TOLERANCE = 0.001  # meters that the box may enter the floor or a table
TABLE_CLEARANCE = 0.03  # meters at which the box passes a table, which it may touch at the ends
CLEARANCE_PHASE = 0.2  # of the duration, after which it has that distance
BODY_CLEARANCE = 0.01  # meters kept between a lifter and the box or a table
SOLE_RESERVE = 0.03  # meters kept between the zero-moment point and the ends of the soles
LEAST_SUPPORT = 0.2  # body weights that stay on the ground
GREATEST_PULL = 0.15  # of the box's weight, or partners would hang on each other
LEAN_RANGE = radians(-12), radians(125)  # of the chest
EFFORT_LEAN = radians(85)  # the most where only effort counts, or lifters would fold head down
