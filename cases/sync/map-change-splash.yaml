title: A splash that is still live does not follow its actor to another map
rules: [sync.map-change]
assets: lab
ticks: 80
actors:
  - { id: hero, race: 0, main: true }
  - { id: slug, race: 102, at: [0, 150, 0], facing: 180 }
steps:
  - { tick: 0, actor: hero, do: use_skill, motion: SKILL_18, skill: 18 }
  # In one world, this attack would let the splash bite, as in splash/lingers.
  - { tick: 45, actor: hero, do: attack }
sync:
  worlds: [town, cave]
  peers:
    - { id: alice, latency: 50 }
  actors:
    hero: { control: alice }
    slug: { world: cave }
  steps:
    - { tick: 0, do: publish, peer: alice, world: town }
    - { tick: 30, do: transfer, actor: hero, world: cave }
    - { tick: 30, do: withdraw, peer: alice, world: town }
    - { tick: 30, do: publish, peer: alice, world: cave }
expect:
  - { actor: hero, record: { type: event, kind: splash } }
  - { tick: 45, actor: hero, record: { type: result, do: attack, ok: true } }
  - { actor: hero, record: { type: hit, skill: 18 }, count: 0 }
  - { node: alice, actor: hero, record: { type: hit, skill: 18 }, count: 0 }
  - { node: alice, tick: 60, until: 79, matches: authority }
