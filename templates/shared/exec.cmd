@rem "npm start" uses exec, so that SIGTERM reaches the relay. Windows has none, and finds this instead.
@%*
