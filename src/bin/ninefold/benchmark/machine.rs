//! What a benchmark ran on.

use std::process::Command;

/// The CPU's name as Linux, Windows or macOS gives it, or else its architecture.
pub fn cpu() -> String {
    let on_linux = || {
        let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
        Some(
            info.lines().find(|line| line.starts_with("model name"))?.split_once(':')?.1.to_owned(),
        )
    };
    let on_macos = || {
        let asked = cfg!(target_os = "macos")
            .then(|| Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output());
        String::from_utf8(asked?.ok()?.stdout).ok()
    };
    let name = on_linux().or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok()).or_else(on_macos);
    name.as_deref().unwrap_or(std::env::consts::ARCH).trim().into()
}
