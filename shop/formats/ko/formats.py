# Korean names the half of the day before the hour, and Django puts it after.
DATETIME_FORMAT = "Y년 n월 j일 A g:i"
