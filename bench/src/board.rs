//! Test boards, and the plain searches that fewest is measured against.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use fewest::{Cell, Grid, Map, MapBuilder};

pub const WALL: f64 = f64::INFINITY;

pub struct Board {
    pub rows: usize,
    pub cols: usize,
    pub costs: Vec<f64>,
}

impl Board {
    pub fn new(rows: usize, cols: usize, mut cost: impl FnMut(&mut Rng, usize, usize) -> f64) -> Self {
        let mut rng = Rng::with_seed(1);
        Self { rows, cols, costs: (0..rows * cols).map(|index| cost(&mut rng, index / cols, index % cols)).collect() }
    }

    pub fn builder(&self) -> MapBuilder {
        Map::builder(Grid::new((self.rows, self.cols), &self.costs).unwrap())
    }

    pub fn free_cell(&self, rng: &mut Rng) -> Cell {
        let mut indexes = std::iter::repeat_with(|| rng.usize(..self.costs.len()));
        let index = indexes.find(|&index| self.costs[index] < WALL).unwrap();
        Cell::new(index / self.cols, index % self.cols)
    }

    /// The free cells above, below and beside one.
    pub fn neighbours(&self, at: usize) -> impl Iterator<Item = usize> {
        let cols = self.cols;
        let col = at % self.cols;
        let sides = [
            (at >= cols, at.wrapping_sub(cols)),
            (col > 0, at.wrapping_sub(1)),
            (col + 1 < cols, at + 1),
            (at + cols < self.costs.len(), at + cols),
        ];
        sides.into_iter().filter(|&(inside, next)| inside && self.costs[next] < WALL).map(|(_, next)| next)
    }

    /// Dijkstra's algorithm with a binary heap on a flat array, 4 moves, until `goal` is settled.
    pub fn heap_field(&self, start: usize, goal: Option<usize>) -> Vec<f64> {
        let mut distances = vec![WALL; self.costs.len()];
        let mut open = BinaryHeap::from([Reverse((0u64, start as u32))]);
        distances[start] = 0.0;
        while let Some(Reverse((bits, at))) = open.pop().filter(|entry| Some(entry.0.1 as usize) != goal) {
            let distance = f64::from_bits(bits);
            if distance > distances[at as usize] {
                continue;
            }
            self.neighbours(at as usize).for_each(|next| {
                if distance + self.costs[next] < distances[next] {
                    distances[next] = distance + self.costs[next];
                    open.push(Reverse((distances[next].to_bits(), next as u32)));
                }
            });
        }
        distances
    }
}
