extends RefCounted
## A small port that shows other characters: it handles packets and runs the tick.
## Names such as net.budget are rules of m2parity's docs/game.md.

signal happened(vid: int, type: String, fields: Dictionary)

const Actor := preload("example_actor.gd")
const Character := preload("example_character.gd")
const Packets := preload("example_packets.gd")

const PACKETS_PER_TICK := 3
const FADE_OUT_RATE := 1.5

## The server's clock, in ms.
var server_time := 0

var _main_vid: int
var _races: Dictionary
var _motions: Dictionary
var _dice: Actor.Dice
var _packets := Packets.new()
var _is_loading := true
## The first packet of a pc or an npc, which waits for its second.
var _half_added := {}
## In VID order.
var _present: Array[Character] = []
## In the order in which they were removed.
var _leaving: Array[Character] = []


func _init(main_vid: int, races: Dictionary, motions: Dictionary, first_roll_state: int) -> void:
	_main_vid = main_vid
	_races = races
	_motions = motions
	_dice = Actor.Dice.new(first_roll_state)


func characters() -> Array[Character]:
	return _present + _leaving


func receive(bytes: PackedByteArray) -> void:
	_packets.unread.append_array(bytes)


## game.order
func tick(delta: float) -> void:
	_handle_packets()
	for character in _present:
		character.update(server_time)
	for character in _present:
		character.commit(delta)
	for character: Character in _leaving.duplicate():
		character.update(server_time)
		character.commit(delta)
		character.alpha -= FADE_OUT_RATE * delta  # add.remove
		if character.alpha < 0.0:
			_leaving.erase(character)
			happened.emit(character.vid, "despawn", {})


## net.budget
func _handle_packets() -> void:
	var handled := 0
	while _is_loading or handled < PACKETS_PER_TICK:
		var packet := _packets.next()
		if packet.is_empty():
			break
		_handle(packet)
		handled += 1
	_is_loading = false


func _handle(packet: Dictionary) -> void:
	var character := _find(packet.vid)
	match packet.header:
		Packets.ADD when packet.kind in [Character.PC, Character.NPC]:
			_half_added = packet
		Packets.ADD:
			_add(packet)
		Packets.DETAILS:
			_half_added.weapon = packet.weapon
			_add(_half_added)
		_ when character == null:
			pass  # net.unknown
		Packets.MOVE when packet.vid != _main_vid:
			character.queue_command(packet, server_time)
		Packets.WALK_MODE:
			character.set_walking(packet.walking)
		Packets.REMOVE:
			character.alpha = 1.0
			_present.erase(character)
			_leaving.append(character)


func _find(vid: int) -> Character:
	for character in _present:
		if character.vid == vid:
			return character
	return null


func _add(packet: Dictionary) -> void:
	var old := _find(packet.vid)
	if old != null:  # add.again
		_present.erase(old)
		happened.emit(old.vid, "despawn", {})
	var character := _create(packet.vid, packet.race)
	_present.append(character)
	_present.sort_custom(func(a: Character, b: Character) -> bool: return a.vid < b.vid)
	character.enter(packet)


func _create(vid: int, race: int) -> Character:
	var character := Character.new(vid, race, _races[str(race)], _motions, _dice)
	character.actor.happened.connect(_on_actor_happened.bind(vid))
	return character


func _on_actor_happened(type: String, fields: Dictionary, vid: int) -> void:
	happened.emit(vid, type, fields)


## All that a later tick depends on, for rollback.
func save() -> Dictionary:
	var save_one := func(character: Character) -> Dictionary: return character.save()
	return {
		"dice": _dice.state,
		"unread": _packets.unread,
		"is_loading": _is_loading,
		"half_added": _half_added,
		"present": _present.map(save_one),
		"leaving": _leaving.map(save_one),
	}


func restore(saved: Dictionary) -> void:
	_dice.state = saved.dice
	_packets.unread = saved.unread
	_is_loading = saved.is_loading
	_half_added = saved.half_added
	_present.assign(saved.present.map(_restore_character))
	_leaving.assign(saved.leaving.map(_restore_character))


func _restore_character(saved: Dictionary) -> Character:
	var character := _create(saved.vid, saved.race)
	character.restore(saved)
	return character
