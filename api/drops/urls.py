from django.urls import path

from api.catalog.early_access import StaffDropEarlyAccess, StaffDropInvitations
from api.drops import drops, raffles, reminders, staff, waitlists

urlpatterns = [
    path("drops/", drops.DropList.as_view()),
    path("drops/<int:id>/", drops.DropDetail.as_view()),
    path("staff/drops/", drops.StaffDropList.as_view()),
    path("staff/drops/<int:id>/", drops.StaffDropDetail.as_view()),
    path("staff/drops/<int:id>/end/", drops.StaffDropEnd.as_view()),
    path("staff/drops/<int:id>/early-access/", StaffDropEarlyAccess.as_view()),
    path("staff/drops/<int:id>/early-access/invitations/", StaffDropInvitations.as_view()),
    path("raffles/", raffles.RaffleList.as_view()),
    path("raffles/<int:id>/", raffles.RaffleDetail.as_view()),
    path("raffles/<int:id>/entry/", raffles.RaffleEntry.as_view()),
    path("raffles/<int:id>/tickets/", raffles.RaffleTickets.as_view()),
    path("entries/", raffles.EntryList.as_view()),
    path("reminders/", reminders.ReminderList.as_view()),
    path("reminders/<int:product>/", reminders.OwnReminder.as_view()),
    path("reminders/<int:product>/by-email/", reminders.ReminderByEmail.as_view()),
    path("waitlist/", waitlists.PlaceList.as_view()),
    path("waitlist/<int:variant>/", waitlists.WaitlistPlace.as_view()),
    path("staff/raffles/", staff.StaffRaffleList.as_view()),
    path("staff/raffles/<int:id>/", staff.StaffRaffleDetail.as_view()),
    path("staff/raffles/<int:id>/call-off/", staff.StaffRaffleCallOff.as_view()),
    path("staff/raffles/<int:id>/entries/", staff.StaffEntryList.as_view()),
    path("staff/raffles/<int:id>/entries/<int:entry>/remove/", staff.StaffEntryRemoval.as_view()),
]
