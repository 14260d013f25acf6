using System;
using Fewest;

static class Example
{
    static void Expect(bool claim, string what)
    {
        if (!claim)
        {
            throw new Exception("wrong: " + what);
        }
    }

    static void Main()
    {
        const float Wall = float.PositiveInfinity;
        var start = new Cell(0, 0);
        var goal = new Cell(0, 2);
        using (var inward = Options.Create().Set("inward", true))
        using (var turning = Options.Create().Set("turn", 10).Set("facing", "south"))
        using (var map = Map.FromCosts(new[,] { { 1, Wall, 1 }, { 1, 1, 1 } }))
        using (var field = map.Field(new[] { goal }, inward))
        {
            Expect(map.Path(start, goal)[3].Equals(new Cell(1, 2)), "the path");
            Expect(map.Distance(start, goal, turning) == 24, "the cost with turns");

            map.Set(new Cell(0, 1), 1);
            field.Repair(map);
            var crowd = new[] { start, goal };
            field.NextSteps(crowd);
            Expect(crowd[0].Equals(new Cell(0, 1)) && crowd[1].Equals(goal), "the crowd");
        }
        try
        {
            Map.Read("nowhere.tmx");
            Expect(false, "a missing file was read");
        }
        catch (FewestException error) when (error.Status == Status.Io)
        {
            Console.WriteLine(error.Message);
        }
    }
}
