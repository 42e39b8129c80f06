package main

import "github.com/spf13/cobra"

func init() { register(groupUse, modeCommand) }

func modeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:       "mode cool|heat|auto|off",
		Short:     "Say whether the fridge may cool, heat, do both or do neither",
		Args:      takes(1, "one mode: cool, heat, auto or off"),
		ValidArgs: []string{"cool", "heat", "auto", "off"},
	}
	device := addClientFlags(command).withFridgeFlag()
	command.RunE = func(command *cobra.Command, args []string) error { return device.send(command, "mode", args[0]) }
	return command
}
