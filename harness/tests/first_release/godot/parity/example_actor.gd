extends RefCounted
## A small port: motion keys, weighted picks and the queue, and nothing else.
## Names such as queue.push are rules of m2parity's docs/behaviour.md.

signal happened(type: String, fields: Dictionary)

const HELD: Array[String] = [
	"DAMAGE_FLYING", "DAMAGE_FLYING_BACK", "DEAD", "INTRO_SELECTED", "INTRO_NOT_SELECTED"
]
## All that changes, which is what a snapshot needs.
const SAVED: Array[String] = [
	"polymorphed", "mode", "time", "motion", "variant", "play", "start", "end", "speed", "queue"
]

var polymorphed := false
var mode := "GENERAL":
	set(value):
		mode = "GENERAL" if polymorphed else value  # key.polymorph
var time := 0.0
## A key such as "GENERAL/WAIT", or null before the first motion.
var motion: Variant = null
var variant := 0
var play := "none"
var start := 0.0
var end := 0.0
var speed := 0.0
var queue: Array[Dictionary] = []

var _race: Dictionary
var _dice: Dice


## pick.generator: all actors share one.
class Dice:
	const MODULUS := 2147483647

	var state: int

	func _init(first_state: int) -> void:
		state = first_state

	func roll() -> int:
		state = state * 16807 % MODULUS
		if state == 0:
			state = MODULUS
		return state % 100


func _init(race: Dictionary, dice: Dice) -> void:
	_race = race
	_dice = dice


func save() -> Dictionary:
	var fields := {}
	for field in SAVED:
		fields[field] = get(field)
	return fields


func restore(fields: Dictionary) -> void:
	for field in SAVED:
		set(field, fields[field])


## queue.intercept
func intercept(wanted: String, how: String, blend: float, rate := 1.0) -> bool:
	var key := _look_up(wanted)
	if key.is_empty():
		return false
	queue.clear()
	_start({"key": key, "play": how, "start": time, "blend": blend, "speed": rate})
	return true


## queue.set-loop
func set_loop(wanted: String, blend: float, rate := 1.0) -> void:
	if intercept(wanted, "loop", blend, rate):
		end = 0.0


## move.stop
func stop(blend: float) -> void:
	queue.clear()
	play = "none"
	set_loop("WAIT", blend)


## queue.push
func push(wanted: String, how: String, blend: float, rate := 1.0) -> bool:
	var key := _look_up(wanted)
	if key.is_empty():
		return false
	var due := end - blend if play == "once" else time
	if not queue.is_empty():
		due = queue[-1].start + _race.slots[queue[-1].key][0].length - blend
	queue.append({"key": key, "play": how, "start": due, "blend": blend, "speed": rate})
	return true


func update() -> void:
	if queue.is_empty() and play != "none" and time > end:
		_finish()
	if not queue.is_empty() and queue[0].start <= time:  # queue.start
		_start(queue.pop_front())


## key.own, key.parent and key.unregistered-mode. Empty if there is no such slot.
func _look_up(wanted: String) -> String:
	var parent := "HORSE" if mode.begins_with("HORSE_") else "GENERAL"
	for key: String in [mode + "/" + wanted, parent + "/" + wanted]:
		if mode in _race.modes and key in _race.slots:
			return key
	return ""


## pick.single, pick.weights and pick.remainder
func _pick(key: String) -> int:
	var variants: Array = _race.slots[key]
	if variants.size() == 1:
		return 0
	var roll := _dice.roll()
	var picked := 0
	var sum := 0
	for index in variants.size():
		sum += int(variants[index].weight)
		if sum > roll:
			picked = index
			break
	happened.emit("pick", {"motion": key, "roll": roll, "variant": picked})
	return picked


func _start(entry: Dictionary) -> void:
	variant = _pick(entry.key)
	var clip: Dictionary = _race.slots[entry.key][variant]
	motion = entry.key
	play = entry.play
	speed = entry.speed
	start = entry.start
	end = start + clip.length / speed
	if not clip.missing:  # duration.missing-clip
		var fields := {"motion": motion, "variant": variant, "once": play == "once"}
		fields.merge({"blend": entry.blend, "speed": speed})
		happened.emit("play", fields)


func _finish() -> void:
	var current: String = motion.get_slice("/", 1)
	if play == "loop":
		if current == "WAIT":  # end.wait
			push("WAIT", "loop", 0.5)
	elif current in HELD:  # end.hold
		end += 3.0
		happened.emit("hold", {})
	else:  # end.once
		intercept("WAIT", "loop", 0.1)
