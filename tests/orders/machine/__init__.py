"""The parts of the state machine in test_state_machine.py."""
