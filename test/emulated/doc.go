// Package emulated tests the arm64 binary on QEMU's Raspberry Pi 3B, with
// Debian's kernel and its real GPIO driver, and watches the pins from outside.
//
// QEMU has no 1-Wire bus, so probes are files in the kernel's format. It also
// skips the Pi's firmware, and models neither pulls nor edges.
package emulated
