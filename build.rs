fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // ONNX Runtime stays loaded and keeps a pointer to our logger, so a host's `dlclose` must not unmap us.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}
