# -*- coding: cp949 -*-
"""A made-up script in the style of a much-modded client. calls.txt is what CPython 2.7 registers."""
import app, chr, skill, net
import chrmgr as mgr
import localeInfo as locale
import settings
from settings import *
from chrmgr import SetPathName, RegisterCacheMotionData as Cache
if app.ENABLE_PETS:
	import pets

KNIGHT, RANGER = range(2)
(FIRST, SECOND, THIRD) = (0, 1L, 0x2)
NAMES = {KNIGHT: "knight", RANGER: 'ran' "ger"}
TITLES = {KNIGHT: locale.TITLE_KNIGHT, RANGER: locale.TITLE_RANGER,}
GENERAL = chr.MOTION_MODE_GENERAL
count = 0

def Note(value):
	"""Shows a value in the list of calls."""
	SetPathName("%s" % (value,))

class Weapon(object):
	folder = "bare"
	def __init__(self, mode, steps=3, **extra):
		self.mode, self.steps = mode, steps
		self.__dict = extra
	@staticmethod
	def File(step): return "combo_%02d.msa" % step
	@property
	def path(self): return "{0}{name}/".format(ROOT, name=self.folder)
	def Register(self):
		mgr.RegisterMotionMode(self.mode)
		SetPathName(self.path)
		for step in xrange(self.steps):
			Cache(self.mode, getattr(chr, "MOTION_COMBO_ATTACK_" + `step + 1`), self.File(step + 1),
		self.__dict.get("weight", 100 / 3))

class Sword(Weapon):
	folder = "sword"
	def Register(self):
		super(Sword, self).Register()
		for kind, steps in enumerate([(1, 2), (1, 3, 2)]):
			mgr.ReserveComboAttackNew(self.mode, kind, len(steps))
			map(lambda (i, step): mgr.RegisterComboAttackNew(self.mode, kind, i, chr.MOTION_COMBO_ATTACK_1 + step - 1), zip(range(9), steps))

class Broken(Exception):
	pass

def __InitData():
	global count
	for race in sorted(NAMES.keys(), reverse=TRUE):
		mgr.CreateRace(race); mgr.SelectRace(race)
		mgr.LoadLocalRaceData(NAMES[race] + ".msm")
		mgr.RegisterEffect(mgr.EFFECT_DUST + 1, "", "dust.mse")
		count += 1
	else:
		print "created", count,
	mgr.LoadRaceData(u"extra.msm")

def __LoadGameSound():
	mgr.CreateRace(99)

def __LoadGameNPC():
	for line in pack_open("npclist.txt", "r").readlines():
		exec "mgr.CreateRace(%s)" % line in globals()

def __LoadGameKnight():
	mgr.SelectRace(KNIGHT)
	for weapon in Weapon(GENERAL, 1), Sword(chr.MOTION_MODE_ONEHAND_SWORD, weight=010):
		weapon.Register()
        # Eight spaces are one tab, and so are two spaces and a tab.
        mgr.RegisterNormalAttack(GENERAL, chr.MOTION_NORMAL_ATTACK)
  	mgr.ReserveComboAttack(GENERAL, 1, "surplus")
	mgr.RegisterComboAttack(GENERAL, 0, \
chr.MOTION_COMBO_ATTACK_1)
	for grade in xrange(skill.SKILL_EFFECT_COUNT):
		suffix = ""
		if 0 <> grade: suffix = "_%d" % (grade+1)
#	 A comment at the margin.
		if grade == skill.SKILL_GRADE_COUNT:
			continue
		mgr.RegisterMotionData(GENERAL, chr.MOTION_SKILL+(grade*skill.SKILL_GRADEGAP)+1, "cleave" + suffix + ".msa")
	if app.ENABLE_CLAWS:
		mgr.RegisterMotionMode(chr.MOTION_MODE_CLAW)
	elif locale.IsYMIR() or not settings.HORSES:
		mgr.RegisterMotionMode(chr.MOTION_MODE_FAN)
	else:
		apply(mgr.RegisterMotionMode, (chr.MOTION_MODE_HORSE,))
	import gestures
	gestures.Register(*[GENERAL], **{"folder": "knight"})

def __LoadGameRanger():
	index = 0
	while True:
		index += 1
		if index % 2: continue
		if index > 4: break
		mgr.SetMotionRandomWeight(GENERAL, chr.MOTION_WAIT, index, -7 / 2 + 50)
	for attempt in (lambda: NAMES[7], lambda: [][0], lambda: 1 / 0, lambda: int("x"), lambda: nothing, lambda: "a" + 1):
		try:
			attempt()
		except LookupError, error:
			Note("lookup")
		except (ZeroDivisionError, ValueError) as error:
			Note("value")
		except:
			Note("other")
		else:
			Note("fine")
		finally:
			index -= 1
	try:
		raise Broken, "on purpose"
	except Broken:
		print >> net.log, "caught"
		Note(index)
	globals()["__LoadGame" + "Text"]()
	exec "Note(%d)" % count in globals()
	eval("Note")("eval")

def Squares(limit):
	for n in range(limit):
		yield n * n

def __LoadGameText():
	Note("%5s|%-5s|%05d|%+d|%x|%#X|%.2f|%3d%%|%c|%r|%.2s|%*d" % ("a", "b", -42, 7, 255, 255, 2.5, 9, 65, "q", "xyz", 3, 1))
	Note("%(a)s-%(b)03d" % {"a": None, "b": 4})
	Note("{:>4}|{:*^5}|{:03d}|{{}}|{!r}".format("a", "b", 7, "c"))
	Note(["A b".lower(), "a".upper(), " x ".strip(), "xxaxx".rstrip("x"), "a/b/c".split("/", 1), "a/b/c".rsplit("/", 1)])
	Note(["7".zfill(3), "a b".title(), "abc".replace("b", "\\"), "abc".find("c"), "a.b".partition("."), " a  b".split()])
	Note(["abcdef"[1:-1], "abcdef"[::-2], (1, 2, 3)[-1], [1, 2, 3][5:], r"a\b", "\x41\101\n", "-".join(str(n) for n in Squares(4))])
	Note([7 / 2, -7 / 2, 7 % -3, 7 / 2.0, 2 ** 5, 1 << 4 | 3, ~5, divmod(-7, 2), int(2.9), int("12"), round(2.5), abs(-3)])
	Note([1 < 2 < 2, 0 or "x", 1 and [], None is None, "a" in "cat", 3 not in (1, 2), (1, 2) < (1, 3), "y" if count else "n"])
	Note([min(3, 1, 2), max(["a", "ccc", "bbb"], key=len), sum([1, 2]), any([0, 1]), all([]), filter(None, (0, 1, 2))])
	Note([isinstance("a", basestring), type([]) == list, hasattr(settings, "ABSENT"), reduce(lambda a, b: a * b, [2, 3, 4])])
	items = [3, 1, 2]
	alias = items
	items += [5]
	items.insert(0, items.pop())
	items.sort(lambda a, b: cmp(b, a))
	items[1:2] = "xy"
	del items[0]
	Note(alias)
	table = dict([(1, "a")], b=2)
	table.setdefault(2, []).append(3)
	table.update({1: "z"})
	Note([sorted(table.items()), table.has_key(3), table.pop("b"), len(table), sorted(set([2, 1, 2]) | {5}), {k: 1 for k in "a"}["a"]])
	Note([(a, b) for a in range(3) if a for b in "xy"])

loadGameDataDict = {
	"SOUND": __LoadGameSound,
	"KNIGHT": __LoadGameKnight,
	"INIT": __InitData,
	"NPC": __LoadGameNPC,
}
loadGameDataDict["RANGER"] = __LoadGameRanger

def LoadGameData(name):
	global loadGameDataDict
	try:
		loadGameDataDict[name]()
	except Exception, error:
		print name, error
		raise
