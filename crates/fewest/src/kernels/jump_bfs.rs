//! Breadth-first search on a line of places that each jump a fixed length either way.
//!
//! Exact because places leave the queue in order of distance. Time is linear in the places reached;
//! memory is 1 byte a place and 4 for each one reached.
//!
//! Profile: on small boards the time went to mispredicted branches and to the allocator. So a jump off
//! the board lands on a spare place that is always seen, the queue grows without a branch, and a small
//! board's memory is on the stack.

use crate::base::memory::{self, Allocated};

/// A board with fewer places is searched on the stack.
const SMALL: usize = 256;

/// Searches until `goal` is reached, and returns its distance.
#[inline(always)]
fn spread(jumps: &[u32], start: u32, goal: u32, seen: &mut [bool], queue: &mut [u32]) -> Option<u64> {
    if start == goal {
        return Some(0);
    }
    let outside = jumps.len();
    seen[outside] = true;
    seen[start as usize] = true;
    queue[0] = start;
    let (mut head, mut tail) = (0, 1);
    let mut level_end = tail;
    let mut distance = 0;
    while head < tail {
        let at = queue[head];
        let landings = landings(jumps, at);
        for next in landings {
            queue[tail] = next as u32;
            tail += usize::from(!std::mem::replace(&mut seen[next], true));
        }
        if (landings[0] == goal as usize) | (landings[1] == goal as usize) {
            return Some(distance + 1);
        }
        head += 1;
        distance += u64::from(head == level_end);
        level_end = std::hint::select_unpredictable(head == level_end, tail, level_end);
    }
    None
}

/// Where the two jumps from a place land; `jumps.len()` if off the board.
#[inline(always)]
pub(crate) fn landings(jumps: &[u32], at: u32) -> [usize; 2] {
    let jump = u64::from(jumps[at as usize]);
    let at = u64::from(at);
    [at + jump, at.wrapping_sub(jump)].map(|next| next.min(jumps.len() as u64) as usize)
}

pub(crate) fn fewest_jumps(jumps: &[u32], start: u32, goal: u32) -> Allocated<Option<u64>> {
    if jumps.len() < SMALL {
        return Ok(spread(jumps, start, goal, &mut [false; SMALL], &mut [0; SMALL]));
    }
    let room = jumps.len() + 1;
    Ok(spread(jumps, start, goal, &mut memory::lazy_zeros(room)?, &mut memory::lazy_zeros(room)?))
}
