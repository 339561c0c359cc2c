// What the example's actors share: their races, one generator, and someone to report to.
#nullable enable

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Numerics;
using M2Parity;

namespace Example
{
    public sealed class Clip
    {
        public int Weight;
        public float Length;
        public bool IsMissing;
        // Only game cases have these two.
        public Vector3? Travel;
        public bool CanCancel;
    }

    public sealed class Race
    {
        public readonly HashSet<string> Modes = new();
        // By key, such as "GENERAL/WAIT".
        public readonly Dictionary<string, List<Clip>> Slots = new();
        // By mode.
        public readonly Dictionary<string, string> NormalAttacks = new();
    }

    public sealed class Stage
    {
        public readonly Dictionary<int, Race> Races = new();
        public readonly Action<Actor, string, Json> Report;
        public long RollState;

        // From the aids, until the port reads the game's files itself.
        public Stage(Json request, Action<Actor, string, Json> report)
        {
            Report = report;
            RollState = request["seed"].Whole;
            foreach (var (number, aid) in request["races"].Fields)
            {
                Race race = ReadRace(aid, request.Find("motions"));
                Races[int.Parse(number, CultureInfo.InvariantCulture)] = race;
            }
        }

        // pick.generator
        public int Roll()
        {
            RollState = RollState * 16807 % int.MaxValue;
            if (RollState == 0) RollState = int.MaxValue;
            return (int)(RollState % 100);
        }

        private static Race ReadRace(Json aid, Json? motions)
        {
            var race = new Race();
            race.Modes.UnionWith(aid["modes"].Items.Select(mode => mode.Text));
            foreach (Json attack in aid["normal_attacks"].Items)
                race.NormalAttacks[attack["mode"].Text] = attack["motion"].Text;
            foreach (var (key, variants) in aid["slots"].Fields)
                race.Slots[key] = variants.Items.Select(it => ReadClip(it, motions)).ToList();
            return race;
        }

        private static Clip ReadClip(Json variant, Json? motions)
        {
            Json travel = variant.Find("travel") ?? Json.Null;
            Json loop = motions?[variant["file"].Text]["loop"] ?? Json.Null;
            return new Clip
            {
                Weight = variant["weight"].Whole,
                Length = variant["length"].Real,
                IsMissing = variant["missing"].Flag,
                Travel = travel.IsNull
                    ? null
                    : new Vector3(travel.Items[0].Real, travel.Items[1].Real, travel.Items[2].Real),
                CanCancel = !loop.IsNull && loop["cancel"].Flag,
            };
        }
    }
}
