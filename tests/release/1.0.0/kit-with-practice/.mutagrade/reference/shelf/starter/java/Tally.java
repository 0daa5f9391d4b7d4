public class Tally {
}
