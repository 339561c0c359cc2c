extends RefCounted
## A character that the server drives: it runs to the point of each command, and acts there.
## Names such as command.due are rules of m2parity's docs/game.md.

## What a move packet asks for. SKILL + n is SKILL_n.
enum Function { WAIT, MOVE, ATTACK, COMBO, MOB_SKILL, SKILL = 128 }

const Actor := preload("example_actor.gd")
const Facing := preload("example_facing.gd")
const Point := preload("example_point.gd")
const Travel := preload("example_travel.gd")

const NPC := 1
const PC := 6
const PLAYER_RACES := 8
const ENTRANCE_SPAWN := 2
const NORMAL_ATTACK_INDEX := 13
const MOVING_SKILL_FLAG := 16
const FADE_IN_SECONDS := 0.5
const GAIT_BLEND := 0.15
const BLEND := 0.1
## add.mode, by the weapon's item. A real port looks up the item's type.
const MODES := {
	10: "ONEHAND_SWORD",
	1000: "DUALHAND_SWORD",
	2000: "BOW",
	3000: "TWOHAND_SWORD",
	5000: "BELL",
	7000: "FAN",
	27400: "FISHING",
}
const SAVED: Array[String] = [
	"vid",
	"race",
	"alpha",
	"_is_fading_in",
	"_move_speed",
	"_attack_speed",
	"_is_walking",
	"_last_advance",
	"_commands",
	"_gap",
	"_is_going",
	"_then",
]
const SAVED_POINTS: Array[String] = ["at", "_source", "_destination"]

var vid: int
var race: int
var actor: Actor
var facing := Facing.new()
var at := Point.new()
var alpha := 0.0

var _race_data: Dictionary
var _motions: Dictionary
var _travel := Travel.new()
var _movement := Point.new()
var _is_fading_in := true
var _move_speed := 1.0
var _attack_speed := 1.0
var _is_walking := false
var _last_advance := 0.0
## Move packets that are not yet due, and how late such packets come on average, in ms.
var _commands: Array[Dictionary] = []
var _gap := 0
var _is_going := false
var _source := Point.new()
var _destination := Point.new()
## The command to carry out on arrival.
var _then := {}


func _init(
	own_vid: int, own_race: int, race_data: Dictionary, motions: Dictionary, dice: Actor.Dice
) -> void:
	vid = own_vid
	race = own_race
	_race_data = race_data
	_motions = motions
	actor = Actor.new(race_data, dice)
	actor.happened.connect(_on_actor_happened)


## add.create
func enter(packet: Dictionary) -> void:
	at = Point.on_map(packet)
	facing.set_angle(packet.facing)
	_move_speed = packet.move_speed / 100.0
	_attack_speed = packet.attack_speed / 100.0
	actor.polymorphed = packet.kind == PC and race >= PLAYER_RACES
	actor.mode = MODES.get(packet.weapon, "GENERAL")
	if packet.entrance == ENTRANCE_SPAWN and packet.kind != PC:  # add.entrance
		actor.intercept("SPAWN", "once", BLEND)
	else:
		actor.intercept("WAIT", "loop", BLEND)


## command.due
func queue_command(command: Dictionary, server_time: int) -> void:
	_gap = int((70 * _gap + 30 * (server_time - command.time)) / 100.0)
	command.due = command.time + _gap
	_commands.append(command)


## move.gait
func set_walking(is_walking: bool) -> void:
	_is_walking = is_walking
	if _motion() == ("RUN" if is_walking else "WALK"):
		_move()


## A character's phases of game.order.
func update(server_time: int) -> void:
	_take_commands(server_time)
	facing.update_turn(actor.time)
	if _motion() != "WAIT":  # travel.wait
		_movement = _travel.movement().turned(facing.heading)
	if not _movement.is_zero():  # game.ground
		at = Point.new([at.x, at.y, 0.0])
	if _is_going and _is_moving():
		_approach()
	if _is_moving():
		facing.swing(_last_advance)
	actor.update()


func commit(delta: float) -> void:
	_travel.commit(actor.time, delta)
	actor.time += delta
	_last_advance = delta
	if _is_fading_in:  # alpha.fade
		alpha = minf(actor.time / FADE_IN_SECONDS, 1.0)
		_is_fading_in = alpha < 1.0
	at = at.plus(_movement)
	_movement = Point.new()


func _take_commands(server_time: int) -> void:
	while not _commands.is_empty() and _commands[0].due <= server_time:
		var command: Dictionary = _commands.pop_front()
		if _is_casting() and not _can_cancel():  # command.lost
			return
		var distance := at.distance_to(Point.on_map(command))
		var is_far := distance > 1.0 if command.function == Function.WAIT else distance >= 50.0
		if is_far or command.function == Function.MOVE:
			_set_off(command)
		else:
			_obey_in_place(command)


## command.set-off: the clip's travel carries it there, however long the packet says that takes.
func _set_off(command: Dictionary) -> void:
	_source = at
	_destination = Point.on_map(command)
	_then = command
	_is_going = true
	if not _is_moving():
		_move()


## command.wait and command.near
func _obey_in_place(command: Dictionary) -> void:
	_is_going = false
	if _is_moving() or (command.function == Function.WAIT and not _is_waiting()):
		_halt()
	at = Point.on_map(command)
	if command.function in [Function.ATTACK, Function.MOB_SKILL]:
		facing.turn_to(command.facing, actor.time)
	elif command.function != Function.COMBO:
		facing.steer(command.facing)
		facing.set_angle(command.facing)
	_act(command)


## The arrival phase.
func _approach() -> void:
	facing.steer(_source.bearing_to(_destination))
	var total := _source.distance_to(_destination)
	var done := _source.distance_to(at)
	if total - done < -100.0:  # arrive.overshoot
		_source = at
		facing.steer(at.bearing_to(_destination))
		if _then.function == Function.MOVE:
			_then.function = Function.WAIT
	elif done <= total and total <= _source.distance_to(at.plus(_movement)):
		_arrive()


func _arrive() -> void:
	if _then.function == Function.MOVE:  # arrive.move: it runs on, until the next packet
		return
	if _then.function == Function.WAIT or _then.function >= Function.SKILL:
		facing.steer(_then.facing)
		facing.turn_to(_then.facing, actor.time)
	elif _then.function != Function.COMBO:
		facing.steer(_then.facing)
		facing.set_angle(_then.facing)
	if _then.function < Function.SKILL:  # arrive.wait and arrive.act, but not arrive.skill
		_halt()
		_movement = Point.new()
		at = _destination
	_act(_then)


## Starts the motion that a command asks for, if any.
func _act(command: Dictionary) -> void:
	var function: int = command.function
	if function == Function.ATTACK:
		for attack: Dictionary in _race_data.normal_attacks:
			if attack.mode == actor.mode:
				_strike(attack.motion, command.facing)
	elif function == Function.COMBO:
		var step: int = command.arg - NORMAL_ATTACK_INDEX
		_strike("NORMAL_ATTACK" if step == 0 else "COMBO_ATTACK_%d" % step, command.facing)
	elif function == Function.MOB_SKILL:
		actor.intercept("SPECIAL_%d" % (command.arg + 1), "once", BLEND)
	elif function >= Function.SKILL:
		_use_skill("SKILL_%d" % (function - Function.SKILL), command.arg & MOVING_SKILL_FLAG != 0)


## attack.direct
func _strike(motion: String, toward: float) -> void:
	if not _is_waiting():
		_halt()
	facing.turn_to(toward, actor.time)
	facing.heading = toward
	actor.intercept(motion, "once", BLEND, _attack_speed)


## skill.use and walk.skill
func _use_skill(motion: String, moves: bool) -> void:
	_is_going = moves
	if moves and not _is_moving():
		_move()
	elif not moves and _is_moving():
		actor.stop(GAIT_BLEND)
	facing.steer(facing.goal)
	actor.intercept(motion, "once", BLEND)


## move.gait
func _move() -> void:
	actor.set_loop("WALK" if _is_walking else "RUN", GAIT_BLEND, _move_speed)


## walk.halt
func _halt() -> void:
	_is_going = false
	actor.stop(GAIT_BLEND)


func _motion() -> String:
	return "" if actor.motion == null else actor.motion.get_slice("/", 1)


func _is_waiting() -> bool:
	return _motion() in ["WAIT", "INTRO_WAIT", "STOP"]


func _is_moving() -> bool:
	return _motion() in ["WALK", "RUN"]


func _is_casting() -> bool:
	return _motion().begins_with("SKILL_") or _motion().begins_with("SPECIAL_")


func _can_cancel() -> bool:
	var loop: Variant = _motions[_clip().file].loop
	return loop != null and loop.cancel


func _clip() -> Dictionary:
	return _race_data.slots[actor.motion][actor.variant]


func _on_actor_happened(type: String, fields: Dictionary) -> void:
	if type == "play":
		_travel.add_layer(_clip(), fields, actor.time)


## All that a later tick depends on, for rollback.
func save() -> Dictionary:
	var saved := _fields_of(self, SAVED)
	for field in SAVED_POINTS:
		saved[field] = get(field).to_array()
	saved.actor = actor.save()
	saved.facing = _fields_of(facing, Facing.SAVED)
	saved.travel = _fields_of(_travel, Travel.SAVED)
	return saved


func restore(saved: Dictionary) -> void:
	_set_fields(self, SAVED, saved)
	for field in SAVED_POINTS:
		set(field, Point.new(saved[field]))
	actor.restore(saved.actor)
	_set_fields(facing, Facing.SAVED, saved.facing)
	_set_fields(_travel, Travel.SAVED, saved.travel)


static func _fields_of(object: Object, names: Array[String]) -> Dictionary:
	var fields := {}
	for field in names:
		fields[field] = object.get(field)
	return fields


static func _set_fields(object: Object, names: Array[String], fields: Dictionary) -> void:
	for field in names:
		object.set(field, fields[field])
