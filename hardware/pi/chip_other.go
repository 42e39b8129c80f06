//go:build !linux

package pi

func openChip() (chip, error) { return nil, ErrNoGPIO }
