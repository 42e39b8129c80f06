package main

import "github.com/spf13/cobra"

func init() { register(groupUse, defrostCommand) }

func defrostCommand() *cobra.Command {
	command := &cobra.Command{
		Use:       "defrost [start]",
		Short:     "Start a defrost now",
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		ValidArgs: []string{"start"},
	}
	device := addClientFlags(command).withFridgeFlag()
	command.RunE = func(command *cobra.Command, _ []string) error { return device.send(command, "defrost", "start") }
	return command
}
