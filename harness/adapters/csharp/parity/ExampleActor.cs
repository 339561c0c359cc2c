// A small port: motion keys, weighted picks and the queue, and nothing else.
// Names such as queue.push are rules of m2parity's docs/behaviour.md.
#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using M2Parity;

namespace Example
{
    public struct Entry
    {
        // Such as "GENERAL/WAIT", or null before the first motion.
        public string? Key;
        public bool Once;
        public float Start, Blend, Speed;
    }

    public class Actor
    {
        private static readonly string[] Held =
        {
            "DAMAGE_FLYING", "DAMAGE_FLYING_BACK", "DEAD", "INTRO_SELECTED", "INTRO_NOT_SELECTED",
        };

        [NonSerialized] public Stage Stage;
        public readonly List<Entry> Queue = new();
        public Entry Current;
        public bool IsPlaying;
        public int Variant;
        public float Time, End;

        private readonly int _race;
        private readonly bool _isPolymorphed;
        private string _mode = "GENERAL";

        public Actor(Stage stage, int race, bool isPolymorphed) =>
            (Stage, _race, _isPolymorphed) = (stage, race, isPolymorphed);

        public string Mode
        {
            get => _mode;
            set => _mode = _isPolymorphed ? "GENERAL" : value; // key.polymorph
        }

        public string Motion => Current.Key?.Split('/')[1] ?? "";
        public string Play => !IsPlaying ? "none" : Current.Once ? "once" : "loop";
        protected Race Race => Stage.Races[_race];
        protected Clip Clip => Race.Slots[Current.Key!][Variant];

        // queue.intercept
        public bool Intercept(string motion, bool once, float blend, float speed = 1)
        {
            if (LookUp(motion) is not string key) return false;
            Queue.Clear();
            Start(new Entry { Key = key, Once = once, Start = Time, Blend = blend, Speed = speed });
            return true;
        }

        // queue.set-loop
        public void SetLoop(string motion, float blend, float speed = 1)
        {
            if (Intercept(motion, once: false, blend, speed)) End = 0;
        }

        // move.stop
        public void Stop(float blend)
        {
            Queue.Clear();
            IsPlaying = false;
            SetLoop("WAIT", blend);
        }

        // queue.push
        public bool Push(string motion, bool once, float blend, float speed = 1)
        {
            if (LookUp(motion) is not string key) return false;
            var entry = new Entry { Key = key, Once = once, Blend = blend, Speed = speed };
            if (Queue.Count > 0)
                entry.Start = Queue[^1].Start + Race.Slots[Queue[^1].Key!][0].Length - blend;
            else
                entry.Start = IsPlaying && Current.Once ? End - blend : Time;
            Queue.Add(entry);
            return true;
        }

        public void UpdateMotion()
        {
            if (Queue.Count == 0 && IsPlaying && Time > End) Finish();
            if (Queue.Count > 0 && Queue[0].Start <= Time) // queue.start
            {
                Start(Queue[0]);
                Queue.RemoveAt(0);
            }
        }

        // The current clip is handed to the renderer.
        protected virtual void PlayClip() => Stage.Report(this, "play", new Json
        {
            ["motion"] = Current.Key,
            ["variant"] = Variant,
            ["once"] = Current.Once,
            ["blend"] = Current.Blend,
            ["speed"] = Current.Speed,
        });

        // key.own, key.parent and key.unregistered-mode
        private string? LookUp(string motion)
        {
            if (!Race.Modes.Contains(Mode)) return null;
            bool isHorseWeapon = Mode.StartsWith("HORSE_", StringComparison.Ordinal);
            string parent = isHorseWeapon ? "HORSE" : "GENERAL";
            string[] keys = { $"{Mode}/{motion}", $"{parent}/{motion}" };
            return keys.FirstOrDefault(Race.Slots.ContainsKey);
        }

        // pick.single, pick.weights and pick.remainder
        private int Pick(string key)
        {
            List<Clip> clips = Race.Slots[key];
            if (clips.Count == 1) return 0;
            int roll = Stage.Roll(), picked = 0, sum = 0;
            for (int index = 0; index < clips.Count && sum <= roll; index++)
            {
                sum += clips[index].Weight;
                if (sum > roll) picked = index;
            }
            var fields = new Json { ["motion"] = key, ["roll"] = roll, ["variant"] = picked };
            Stage.Report(this, "pick", fields);
            return picked;
        }

        private void Start(Entry entry)
        {
            Variant = Pick(entry.Key!);
            Current = entry;
            IsPlaying = true;
            End = entry.Start + Clip.Length / entry.Speed;
            if (!Clip.IsMissing) PlayClip(); // duration.missing-clip
        }

        private void Finish()
        {
            if (!Current.Once)
            {
                if (Motion == "WAIT") Push("WAIT", once: false, 0.5f); // end.wait
            }
            else if (Held.Contains(Motion)) // end.hold
            {
                End += 3;
                Stage.Report(this, "hold", new Json());
            }
            else // end.once
            {
                Intercept("WAIT", once: false, 0.1f);
            }
        }
    }
}
