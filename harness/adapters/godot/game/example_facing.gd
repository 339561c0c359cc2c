extends RefCounted
## Where a character faces, and its two ways of turning: over a set time, and at a set rate.
## All angles are degrees. Names such as walk.steer are rules of m2parity's docs.

enum Way { NONE, LEFT, RIGHT }

const TURN_SECONDS := 0.1
const FAST_RATE := 1200.0
const SLOW_RATE := 500.0
const SAVED: Array[String] = ["angle", "heading", "goal", "turn_from", "turn_began", "rate", "side"]

## Where its model looks.
var angle := 0.0
## Where it travels.
var heading := 0.0
var goal := 0.0
var turn_from := 0.0
var turn_began := -INF
var rate := 0.0
var side := Way.NONE


func set_angle(to: float) -> void:
	angle = to
	goal = to
	turn_began = -INF


## turn.blend
func turn_to(to: float, time: float) -> void:
	if angle != to:
		turn_from = fmod(angle, 360.0)
		turn_began = time
		goal = to


## The turn phase.
func update_turn(time: float) -> void:
	if time >= turn_began + TURN_SECONDS:
		angle = goal
		return
	var share := (time - turn_began) / TURN_SECONDS
	if turn_from < goal and floorf(360.0 - goal + turn_from) < goal - turn_from:
		angle = 360.0 + lerpf(turn_from, goal - 360.0, share)
	elif turn_from >= goal and 360.0 - turn_from + goal <= turn_from - goal:
		angle = lerpf(turn_from, goal + 360.0, share)
	else:
		angle = lerpf(turn_from, goal, share)
	heading = angle


## walk.steer
func steer(to: float) -> void:
	rate = FAST_RATE if absf(wrapf(to - angle, -180.0, 180.0)) > 45.0 else SLOW_RATE
	heading = fposmod(to, 360.0)
	side = _way(angle, heading)


## walk.swing
func swing(seconds: float) -> void:
	if side == Way.NONE:
		return
	var direction := 1.0 if _way(angle, heading) == Way.LEFT else -1.0
	var swung := fposmod(angle + direction * rate * seconds, 360.0)
	if _way(swung, heading) != side:
		swung = heading
		side = Way.NONE
	set_angle(swung)


static func _way(from: float, to: float) -> Way:
	if from < 180.0:
		return Way.RIGHT if to < from or 360.0 - to + from < 180.0 else Way.LEFT
	return Way.LEFT if to > from or 360.0 - from + to < 180.0 else Way.RIGHT
