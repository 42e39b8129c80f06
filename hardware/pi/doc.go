// Package pi is a fridge's devices on a Raspberry Pi: relays and a door switch
// on the GPIO header, and DS18B20 probes on the kernel's 1-Wire bus.
//
// Pins go by their BCM numbers, so 17 is GPIO17. The package builds everywhere,
// and away from a Pi, Open returns ErrNoGPIO.
package pi
