package main

import (
	"strings"

	"github.com/spf13/cobra"
)

func init() { register(groupUse, switchCommand) }

func switchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "switch SWITCH on|off",
		Short:   "Turn one of the config's switches on or off",
		Example: "  fridge switch pump on",
		Args:    takes(2, "a switch's name, then on or off"),
	}
	device := addClientFlags(command).withFridgeFlag()
	command.RunE = func(command *cobra.Command, args []string) error {
		return device.send(command, "switch/"+strings.ToLower(args[0]), args[1])
	}
	return command
}
