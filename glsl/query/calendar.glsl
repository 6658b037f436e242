// The Gregorian calendar, on days since 1970-01-01. Years here begin in March, so that the leap day comes last,
// and count from far enough back that nothing is negative.

const uint ERA_DAYS = 146097u, ERAS_BACK = 14000u, EPOCH_DAY = 719468u + ERAS_BACK * ERA_DAYS;

uint daysBeforeYear(uint year) { return 365u * year + year / 4u - year / 100u + year / 400u; }

uint daysBeforeMonth(uint month) { return (153u * month + 2u) / 5u; }

// dateOf returns the year, the month and the day.
ivec3 dateOf(int days) {
    uint day = uint(days) + EPOCH_DAY;
    uint year = day / ERA_DAYS * 400u + (day % ERA_DAYS + 2u) * 400u / ERA_DAYS;
    if (daysBeforeYear(year) > day) year--;
    day -= daysBeforeYear(year);
    uint month = (5u * day + 2u) / 153u;
    return ivec3(year - 400u * ERAS_BACK + month / 10u, (month + 2u) % 12u + 1u, day - daysBeforeMonth(month) + 1u);
}

int firstOfMonth(int year, int month) {
    return int(daysBeforeYear(uint(year) + 400u * ERAS_BACK - uint(month < 3)) + daysBeforeMonth(uint(month + 9) % 12u) - EPOCH_DAY);
}

// Months count from January of the year 0.
int monthNumber(int days) {
    ivec3 date = dateOf(days);
    return 12 * date.x + date.y - 1;
}

int firstOfMonthNumber(int number) { return firstOfMonth(number / 12, number % 12 + 1); }

// A day that the month lacks becomes its last.
int addMonths(int days, int months) {
    ivec3 date = dateOf(days);
    int yearsBack = int(400u * ERAS_BACK), number = 12 * (date.x + yearsBack) + date.y - 1 + months;
    int first = firstOfMonth(number / 12 - yearsBack, number % 12 + 1);
    int next = firstOfMonth((number + 1) / 12 - yearsBack, (number + 1) % 12 + 1);
    return min(first + date.z, next) - 1;
}

// Monday is 0.
int weekday(int days) { return int((uint(days) + EPOCH_DAY + 2u) % 7u); }

int dayOfYear(int days) { return days - firstOfMonth(dateOf(days).x, 1) + 1; }

// A week belongs to the year of its Thursday.
int weekOfYear(int days) { return (dayOfYear(days - weekday(days) + 3) + 6) / 7; }

// The first day of the period of that many months, or that many years, around a day.
int startOfMonths(int days, int months) {
    ivec3 date = dateOf(days);
    return firstOfMonth(date.x, (date.y - 1) / months * months + 1);
}

int startOfYears(int days, int years) {
    int year = dateOf(days).x;
    return firstOfMonth(sign(year) * (abs(year) / years * years), 1);
}
