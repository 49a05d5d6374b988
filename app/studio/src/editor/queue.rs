//! The inspector's orders, carried out one after another. A large scene takes many frames to read again, so that is
//! done on a thread of its own.

use super::Inspect;
use glam::Vec3;
use moodroom_assets::scene_file::{Address, Edit, SceneError, SceneFile, Setting, Subject};
use std::{
    collections::VecDeque,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::Duration,
};

/// The scene after an order, or why there is none.
pub type Reading = Result<SceneFile, String>;

#[derive(Default)]
pub struct Queue {
    waiting: VecDeque<Inspect>,
    running: Option<(Inspect, Receiver<Reading>)>,
}

impl Queue {
    /// Of the settings of one field that wait in a row, only the last matters.
    pub fn push(&mut self, order: Inspect) {
        if order.field().is_some() && self.waiting.back().and_then(Inspect::field) == order.field() {
            self.waiting.pop_back();
        }
        self.waiting.push_back(order);
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.running.is_none()
    }

    /// Whether one order waits, and no other.
    pub fn has_only_one(&self) -> bool {
        self.waiting.len() == 1 && self.running.is_none()
    }

    /// The next order, once the last is done.
    pub fn pop(&mut self) -> Option<Inspect> {
        self.waiting.pop_front_if(|_| self.running.is_none())
    }

    pub fn begin(&mut self, order: Inspect, read: impl FnOnce() -> Result<SceneFile, SceneError> + Send + 'static) {
        let (sender, reading) = mpsc::channel();
        let read = move || _ = sender.send(read().map_err(|fault| fault.to_string()));
        _ = std::thread::Builder::new().name("editing".into()).spawn(read);
        self.running = Some((order, reading));
    }

    /// The order that was begun and what came of it, if it ends within `patience`.
    pub fn finish(&mut self, patience: Duration) -> Option<(Inspect, Reading)> {
        let reading = self.running.as_ref()?.1.recv_timeout(patience);
        let (order, _) = self.running.take_if(|_| !matches!(reading, Err(RecvTimeoutError::Timeout)))?;
        Some((order, reading.unwrap_or_else(|_| Err("cannot make that edit: its thread failed".into()))))
    }

    /// The last thing that is yet to be moved, and its `at` to be.
    pub fn destination(&self) -> Option<(&Address, Vec3)> {
        let orders = self.running.iter().map(|(order, _)| order).chain(&self.waiting);
        orders.rev().find_map(|order| match order {
            Inspect::Edit(Edit::Set(Subject::Entry(address), field, Setting::Numbers(at))) if field == "at" => {
                Some((address, Vec3::from_array(at[..].try_into().ok()?))).filter(|(_, at)| at.is_finite())
            }
            _ => None,
        })
    }
}

#[test]
fn a_drag_that_outruns_the_reader_skips_to_its_end_but_no_other_order() {
    let thing = Address::object(0);
    let put = |x| Inspect::Edit(Edit::Set(Subject::Entry(thing.clone()), "at".into(), Setting::Numbers(vec![x; 3])));
    let (mut queue, (release, gate)) = (Queue::default(), mpsc::channel());
    queue.begin(put(1.0), move || {
        gate.recv().unwrap_or(());
        SceneFile::open("nowhere.toml", &Default::default())
    });
    [put(2.0), put(3.0), Inspect::Save, put(4.0), put(5.0)].into_iter().for_each(|order| queue.push(order));
    assert!(queue.finish(Duration::ZERO).is_none() && queue.pop().is_none());
    assert_eq!(queue.destination(), Some((&thing, Vec3::splat(5.0))));

    release.send(()).unwrap();
    assert_eq!(queue.finish(Duration::MAX).unwrap().0, put(1.0));
    assert_eq!(Vec::from_iter(std::iter::from_fn(|| queue.pop())), [put(3.0), Inspect::Save, put(5.0)]);
}
