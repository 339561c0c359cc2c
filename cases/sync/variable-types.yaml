title: Variables of every type reach a peer unchanged
rules: [sync.variables]
assets: lab
ticks: 40
actors:
  - { id: hero, race: 0, main: true }
sync:
  peers:
    - { id: alice, latency: 50 }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 15, do: set_var, actor: hero, name: hp, value: { int: -9007199254740991 } }
    - { tick: 15, do: set_var, actor: hero, name: armed, value: { bool: true } }
    - { tick: 15, do: set_var, actor: hero, name: haste, value: { float: 0.1 } }
    - { tick: 15, do: set_var, actor: hero, name: name, value: { string: "a \"b\" 战士" } }
    - { tick: 15, do: set_var, actor: hero, name: aim, value: { vec2: [1, -2.5] } }
    - { tick: 15, do: set_var, actor: hero, name: home, value: { vec3: [1, 2, 3] } }
    - { tick: 15, do: set_var, actor: hero, name: tilt, value: { quaternion: [0, 0, 0.6, 0.8] } }
expect:
  - { node: alice, tick: 35, until: 39, matches: authority }
  - node: alice
    tick: 35
    actor: hero
    vars:
      hp: { int: -9007199254740991 }
      armed: { bool: true }
      haste: { float: 0.1 }
      name: { string: "a \"b\" 战士" }
      aim: { vec2: [1, -2.5] }
      home: { vec3: [1, 2, 3] }
      tilt: { quaternion: [0, 0, 0.6, 0.8] }
