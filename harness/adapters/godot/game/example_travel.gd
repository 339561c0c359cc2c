extends RefCounted
## Root motion: how far the clips that are playing, or still fading out, carry a character.
## Names such as travel.move are rules of m2parity's docs/behaviour.md.

const Point := preload("example_point.gd")

const LEAST_WEIGHT := 0.001
const SAVED: Array[String] = ["layers", "stride", "clock_step"]

## The newest is last.
var layers: Array[Dictionary] = []
## The seconds of a clip that one tick covers. It follows the ticks' length, with a lag.
var stride := 0.03
var clock_step := 0


## travel.layers
func add_layer(clip: Dictionary, play: Dictionary, time: float) -> void:
	var fade_in: float = 0.0 if layers.is_empty() else play.blend
	if not layers.is_empty():
		layers[-1].merge({"fade_start": time, "fade_out": play.blend})
	var layer := {"length": clip.length, "travel": clip.travel, "fade_in": fade_in}
	layer.merge({"speed": play.speed, "once": play.once, "begin": time, "clock": time})
	layers.append(layer)
	_drop_faded()


## travel.clock and travel.stride. `time` is the character's before the advance.
func commit(time: float, advance: float) -> void:
	var step := int(time * 120.0)
	if step <= 1 or step != clock_step:
		clock_step = step
		for layer in layers:
			layer.clock = time
		_drop_faded()
	stride += (advance - stride) / 4.0


## travel.move, for a character that faces 0.
func movement() -> Point:
	var sum := Point.new()
	var weights := 0.0
	for layer in layers:
		var weight := _weight(layer)
		if weight <= LEAST_WEIGHT or layer.travel == null:
			continue
		var seconds: float = stride * layer.speed
		if layer.once:  # travel.once
			var to: float = (layer.clock - layer.begin) * layer.speed
			var from := to - seconds
			if from >= layer.length:
				continue
			seconds = minf(to, layer.length) - maxf(from, 0.0)
		sum = sum.plus(Point.new(layer.travel).times(weight * seconds / layer.length))
		weights += weight
	return sum.times(1.0 / weights) if weights > 0.0 else sum


## travel.weight
static func _weight(layer: Dictionary) -> float:
	if "fade_start" in layer:
		if layer.fade_out == 0.0:
			return 1.0
		return 1.0 - smoothstep(0.0, layer.fade_out, layer.clock - layer.fade_start)
	if layer.fade_in == 0.0:
		return 1.0
	return smoothstep(0.0, layer.fade_in, layer.clock - layer.begin)


func _drop_faded() -> void:
	for index in range(layers.size() - 2, -1, -1):
		var layer := layers[index]
		if layer.clock >= layer.fade_start + layer.fade_out:
			layers.remove_at(index)
