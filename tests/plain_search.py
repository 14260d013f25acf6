"""A textbook search that knows every option of the manual's table of combinations. It shares no code with fewest."""

import heapq
import itertools
import math
from dataclasses import dataclass, field
from functools import cache

INF = math.inf
SQUARES = {"4": {1}, "8": {1, 2}, "16": {1, 2, 5}, "knight": {5}, "hex-even-cols": {1, 2}}


@dataclass(eq=False)
class Plain:
    costs: dict
    side: int
    moves: str = "4"
    mean: bool = False
    spacing: tuple = (1, 1)
    heights: dict | None = None
    max_climb: float = INF
    size: int = 1
    radius: float = 0
    clearance: tuple = (0, 1)
    fences: list = field(default_factory=list)
    tolls: dict = field(default_factory=dict)
    portals: dict = field(default_factory=dict)
    eastward: list = field(default_factory=list)
    wrap: bool = False
    avoid: list = field(default_factory=list)
    no_exit: list = field(default_factory=list)
    max_turn: float = 180
    last_heading: float | None = None
    via: list = field(default_factory=list)
    collect: list = field(default_factory=list)
    turn: float | None = None
    longest_run: int | None = None
    doors: dict = field(default_factory=dict)
    breaks: int = 0
    jump: bool = False

    def __post_init__(self):
        self.cost, self.moves_from, self.distances = map(cache, (self.cost, self.moves_from, self.distances))

    def wrapped(self, cell):
        return (cell[0] % self.side, cell[1] % self.side) if self.wrap else cell

    def gap(self, a, b):
        apart = [abs(one - other) for one, other in zip(a, b, strict=True)]
        return math.hypot(*(min(each, self.side - each) if self.wrap else each for each in apart))

    def is_fenced(self, a, b):
        return {self.wrapped(a), self.wrapped(b)} in self.fences

    def cost_for_round_agent(self, cell):
        gaps = [self.gap(cell, wall) for wall, cost in self.costs.items() if cost == INF or wall in self.avoid]
        gap = min(gaps + [max(self.gap(cell, end) for end in fence) for fence in self.fences], default=INF)
        extra, fade = self.clearance
        return INF if gap <= self.radius else self.costs.get(cell, INF) + extra * max(0, 1 - (gap - self.radius) / fade)

    def cost(self, cell):
        """What the agent pays for a cell."""
        under = {self.wrapped((cell[0] + r, cell[1] + c)) for r in range(self.size) for c in range(self.size)}
        if any(fence <= under for fence in self.fences):
            return INF
        return max(map(self.cost_for_round_agent, under))

    def heading(self, a, b):
        """In degrees from east; `None` if no move leads that way."""
        down, right = b[0] - a[0], b[1] - a[1]
        if down**2 + right**2 not in SQUARES[self.moves]:
            return None
        if self.moves == "hex-even-cols":
            down, right = down + (a[1] % 2 - b[1] % 2) / 2, right * 0.75**0.5
            if not math.isclose(math.hypot(down, right), 1):
                return None
        return math.degrees(math.atan2(down, right))

    def step(self, a, b, shut):
        """The cost of a step whose end may lie past a side. A wall at either end is taken as broken."""
        down, right = b[0] - a[0], b[1] - a[1]
        ways = [[a, b]]
        if self.moves in ("8", "16") and abs(down) == abs(right):
            ways = [[a, (a[0], b[1]), b], [a, (b[0], a[1]), b]]
        elif self.moves == "16" and down and right:
            ways = [[a, *((a[0] + round(down * share), a[1] + round(right * share)) for share in (0.4, 0.6)), b]]
        if any(self.cost(cell) == INF or self.wrapped(cell) in shut for way in ways for cell in way[1:-1]):
            return INF
        if (a, self.wrapped(b)) in self.tolls:
            return self.tolls[a, self.wrapped(b)]
        if any(self.is_fenced(*pair) for way in ways for pair in itertools.pairwise(way)):
            return INF
        crossed = [1 if self.cost(cell) == INF else self.cost(cell) for cell in (ways[0] if len(ways) == 1 else (a, b))]
        length = math.hypot(down * self.spacing[0], right * self.spacing[1])
        if self.moves in ("knight", "hex-even-cols"):
            length = max(size for size, offset in zip(self.spacing, (down, right), strict=True) if offset)
        if self.heights:
            rise = self.heights[self.wrapped(b)] - self.heights[a]
            length *= INF if rise > self.max_climb else math.exp(3.5 * abs(rise / length + 0.05)) / 6000
        return length * (sum(crossed) / len(crossed) if self.mean else crossed[-1])

    def moves_from(self, a, shut):
        """Each move's end, heading and cost. A portal has no heading."""
        near = [(a[0] + down, a[1] + right) for down in range(-2, 3) for right in range(-2, 3)]
        headings = {b: heading for b in near if (heading := self.heading(a, b)) is not None}
        if a in self.eastward:
            least = min(map(abs, headings.values()))
            headings = {b: heading for b, heading in headings.items() if abs(heading) < least + 1e-6}
        portals = [(b, None, cost) for (start, b), cost in self.portals.items() if start == a]
        moves = [move for move in portals if max(self.cost(a), self.cost(move[0])) < INF]
        times = int(self.cost(a)) if self.jump and self.cost(a) < INF else 1
        for b, heading in headings.items():
            end = self.wrapped((a[0] + (b[0] - a[0]) * times, a[1] + (b[1] - a[1]) * times))
            if end in self.costs:
                moves.append((end, heading, self.tolls.get((a, end), 1) if self.jump else self.step(a, b, shut)))
        moves = [] if a in self.no_exit else moves
        return [move for move in moves if move[2] < INF and move[0] not in shut]

    def successors(self, state):
        cell, heading, run, held, stops, broken = state
        shut = frozenset(door for door, key in self.doors.items() if key not in held)
        for end, onward, cost in self.moves_from(cell, shut):
            new_heading, new_run = heading, run
            if onward is not None and (self.turn or self.longest_run or self.max_turn < 180 or self.last_heading):
                angle = 0 if heading is None else 180 - abs(abs(onward - heading) - 180)
                new_heading, new_run = onward, (run + 1 if angle < 1e-6 else 1) if self.longest_run else 0
                if self.longest_run and (new_run > self.longest_run or (angle > 179 and not self.turn)):
                    continue
                if angle > self.max_turn + 1e-6:
                    continue
                cost += (self.turn or 0) * angle / 90
            new_broken = broken + (self.cost(end) == INF)
            if new_broken <= self.breaks:
                yield self.arrive(end, new_heading, new_run, held, stops, new_broken), cost

    def arrive(self, cell, heading=None, run=0, held=frozenset(), stops=0, broken=0):
        held |= {cell} & {*self.collect, *self.doors.values()}
        return cell, heading, run, held, stops + (self.via[stops : stops + 1] == [cell]), broken

    def search(self, start):
        """The distance of each state, and the number of best paths to it."""
        first = self.arrive(start)
        distances, counts, done, order = {first: 0}, {first: 1}, set(), itertools.count()
        queue = [(0, 0, first)]
        while queue:
            distance, _, state = heapq.heappop(queue)
            if state in done:
                continue
            done.add(state)
            for after, cost in self.successors(state):
                if math.isclose(distance + cost, distances.get(after, INF), rel_tol=1e-12):
                    counts[after] += counts[state]
                elif distance + cost < distances.get(after, INF):
                    distances[after], counts[after] = distance + cost, counts[state]
                    heapq.heappush(queue, (distance + cost, next(order), after))
        may_end = [state for state in done if set(self.collect) <= state[3] and state[4] == len(self.via)]
        if self.last_heading:
            may_end = [state for state in may_end if state[1] is None or math.isclose(state[1], self.last_heading)]
        return [(state[0], distances[state], counts[state]) for state in may_end]

    def distances(self, start):
        least = dict.fromkeys(self.costs, INF)
        for cell, distance, _ in self.search(start) if self.cost(start) < INF else []:
            least[cell] = min(least[cell], distance)
        return least

    def count(self, start, goals):
        best = min(self.distances(start)[goal] for goal in goals)
        return sum(
            n for cell, cost, n in self.search(start) if cell in goals and math.isclose(cost, best, rel_tol=1e-12)
        )
