package app

import "github.com/fridge/fridge/internal/admission"

// webhooks returns the admission webhooks that the config names. The entry does not exist yet.
func (a *App) webhooks(admission.Func) []admission.Func { return nil }
