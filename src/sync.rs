//! Locking that survives a panic on another thread.

/// If a caller's closure panics, the other threads finish their stage, and rayon then passes the
/// panic on. A second panic about the lock would only hide it.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
