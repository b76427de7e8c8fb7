//! Threads for one piece of work.

use crate::{Error, Result};

/// A pool of its own, since the global one would hang in a forked process. 0 threads is one for each core.
pub fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::ThreadSpawn(error.to_string().into()))
}

/// Does work on every core if it covers enough items to pay for starting threads, and otherwise on one.
pub fn sharing<T: Send>(items: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    pool(usize::from(items < 4_000))?.install(work)
}
