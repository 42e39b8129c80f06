package main

import "github.com/spf13/cobra"

func init() { register(groupUse, doorCommand) }

func doorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:       "door open|close",
		Short:     "Report that the door is open or closed; the light follows",
		Args:      takes(1, "one word: open or close"),
		ValidArgs: []string{"open", "close"},
	}
	device := addClientFlags(command).withFridgeFlag()
	command.RunE = func(command *cobra.Command, args []string) error { return device.send(command, "door", args[0]) }
	return command
}
