//! The core as a worker's script sees it, and what that script lends it in `globalThis.host`.

use std::pin::Pin;

use js_sys::{Array, Promise, Uint8Array};
use scn_lab::{Cache, Crew, Partners, Stage, Teacher};
use scn_playtest::sim::{BatchRunner, Peers, ThisThread};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use xxhash_rust::xxh64::xxh64;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// With no label, progress is that of the study's own games. With no steps, a task has ended.
    fn stage(label: Option<String>, steps: Option<f64>);
    fn progress(steps: f64);
    fn recall(key: String) -> Option<String>;
    fn keep(key: String, text: &str);
    async fn exchange(own: Vec<u8>) -> JsValue;
    fn panicked(message: String);
}

#[wasm_bindgen]
pub struct Core(crate::Core);

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn start() -> Self {
        std::panic::set_hook(Box::new(|panic| panicked(panic.to_string())));
        Self(crate::Core::default())
    }

    pub fn put(&self, name: &str, bytes: Option<Vec<u8>>) {
        self.0.put(name, bytes.as_deref());
    }

    pub fn ask(&mut self, request: &str) -> Result<String, String> {
        self.0.ask(request)
    }

    /// Each of `count` workers must be given the same study, and recall the same lessons.
    pub fn study(&self, study: String, rank: u32, count: u32) -> Promise {
        let mut runner = BatchRunner::new(ThisThread);
        runner.progress = Box::new(|steps| progress(steps as f64));
        let partners = Partners::Peers(Box::new(Workers { rank, count }));
        let mut teacher = Teacher::new(Crew { runner, partners }, Lessons);
        teacher.on_stage = Box::new(|now| match now {
            Stage::Games(games) => stage(None, Some(games as f64)),
            Stage::Started(task) => stage(Some(task.label), Some(task.steps as f64)),
            Stage::Ended => stage(None, None),
        });
        let findings = self.0.study(study, teacher);
        future_to_promise(async { findings.await.map(JsValue::from).map_err(JsValue::from) })
    }
}

struct Workers {
    rank: u32,
    count: u32,
}

impl Peers for Workers {
    fn count(&self) -> u64 {
        self.count.into()
    }

    fn rank(&self) -> u64 {
        self.rank.into()
    }

    fn exchange(&self, own: Vec<u8>) -> Pin<Box<dyn Future<Output = Vec<Vec<u8>>> + '_>> {
        Box::pin(async {
            let all = Array::from(&exchange(own).await);
            all.iter().map(|bytes| bytes.unchecked_into::<Uint8Array>().to_vec()).collect()
        })
    }
}

struct Lessons;

fn digest(key: &str) -> String {
    let key = format!("{}{key}", scn::internal::PLAY_BUILD);
    format!("{:016x}{:016x}", xxh64(key.as_bytes(), 0), xxh64(key.as_bytes(), 1))
}

impl Cache for Lessons {
    fn get(&self, key: &str) -> Option<String> {
        recall(digest(key))
    }

    fn put(&self, key: &str, text: &str) {
        keep(digest(key), text);
    }
}
