from drops.models.candidates import Candidate, Stage, Status
from drops.models.raffles import Entry, Raffle
from drops.models.waitlists import Place, Reminder

__all__ = ["Candidate", "Entry", "Place", "Raffle", "Reminder", "Stage", "Status"]
